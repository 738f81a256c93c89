#include "sabre/catalogue/wgmma/gemm_plan.h"

#include <utility>

#include "sabre/catalogue/wgmma/launch.h"

namespace sabre::wgmma {
namespace {

class GemmPlan final : public Plan {
 public:
  GemmPlan(const Job& job, Gpu& gpu)
      : launch_(job, gpu),
        repacker_(gpu, job.problem, {job.config.signature.a.layout, job.config.signature.b.layout},
                  job.design.is_mappable()),
        transposes_(job.design.transposes),
        dependent_(job.tuning.use_pdl) {}

  size_t workspace_bytes() const override {
    return repacker_.workspace_bytes() + launch_.workspace_bytes();
  }

  void run(const Operands& given, Stream stream) const override {
    Operands operands = given;
    if (transposes_) std::swap(operands.a, operands.b);
    const auto [inputs, repacked] = repacker_.run(operands, dependent_, stream);
    Params params = launch_.params();
    launch_.map_input(params, Side::a, inputs[0]);
    launch_.map_input(params, Side::b, inputs[1]);
    operands.workspace = static_cast<char*>(operands.workspace) + repacker_.workspace_bytes();
    launch_.run(params, operands, repacked, stream);
  }

 private:
  Launch launch_;
  Repacker repacker_;
  bool transposes_;
  bool dependent_;
};

}  // namespace

std::vector<KernelSource> gemm_sources(const Job& job) {
  std::vector<KernelSource> all = Launch::sources(job);
  if (job.design.may_repack()) all.push_back(Repacker::source(job.problem.signature.a.element));
  return all;
}

std::unique_ptr<Plan> make_gemm_plan(const Job& job, Gpu& gpu) {
  return std::make_unique<GemmPlan>(job, gpu);
}

}  // namespace sabre::wgmma
