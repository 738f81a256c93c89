#include "sabre/catalogue/multistage/plan.h"

#include <algorithm>
#include <optional>

#include "sabre/catalogue/launch_parameters.h"
#include "sabre/catalogue/multistage/workload.h"
#include "sabre/catalogue/reduction.h"

namespace sabre::multistage {
namespace {

class GemmPlan final : public Plan {
 public:
  GemmPlan(const Config& config, GpuFunction function, const Problem& problem, const Tuning& tuning,
           Gpu& gpu)
      : gpu_(gpu),
        function_(function),
        problem_(problem),
        shape_{.threads = config.threads(),
               .shared_bytes = config.shared_bytes(),
               .dependent = tuning.use_pdl} {
    const Workload work(problem);
    const int64_t tiles = work.count_tiles(config.tile);
    if (is_convolution(config.signature.kind)) {
      params_.product = {config.signature, problem.geometry()};
    }
    params_.slices = depth_slices(config, problem, tuning);
    const int slices = params_.slices.count().value();
    jobs_ = tiles * slices;

    const int sms = tuning.usable_sms(gpu.target().sm_count);
    const bool limited = sms < gpu.target().sm_count;
    const int concurrent = limited ? sms : gpu.resident_blocks(function, shape_);
    jobs_per_launch_ = limited ? sms : jobs_;
    params_.order = tile_order(work.size, config.tile, ceil_div(concurrent, slices), tuning);
    if (slices == 1) return;

    // Slices that all run at once can wait for each other, and share the adding up. Otherwise only
    // the last may wait, since the others started before it.
    const int reducers = jobs_ <= concurrent ? slices : 1;
    if (needs_reduction(config, problem, tuning)) {
      reduction_.emplace(gpu, config.signature, config.tile);
    }
    params_.partials = {.tiles = tiles,
                        .parts = slices,
                        .reducers = reduction_ ? 0 : reducers,
                        .part_bytes = config.tile.m * config.tile.n * sum_bytes(config.signature)};
  }

  size_t workspace_bytes() const override { return params_.partials.bytes(); }

  void run(const Operands& operands, Stream stream) const override {
    ConvParams params = params_;
    const auto [a, b] = input_refs(problem_, operands);
    params.a = a;
    params.b = b;
    params.output = output_params(problem_, operands);
    params.partials.workspace = static_cast<char*>(operands.workspace);
    LaunchShape shape = shape_;
    for (int64_t first = 0; first < jobs_; first += jobs_per_launch_) {
      params.first_job = static_cast<int>(first);
      shape.grid[0] = static_cast<unsigned>(std::min(jobs_per_launch_, jobs_ - first));
      gpu_.launch(function_, shape, &params, stream);
    }
    if (reduction_) reduction_->run(params.output, params.partials, {params.order}, stream);
  }

 private:
  Gpu& gpu_;
  GpuFunction function_;
  Problem problem_;
  LaunchShape shape_;
  ConvParams params_;  ///< All but the addresses. A GEMM kernel reads only its base.
  int64_t jobs_ = 0;
  /// Blocks are not persistent, so only small launches keep them to some of the multiprocessors.
  int64_t jobs_per_launch_ = 0;
  std::optional<Reduction> reduction_;
};

}  // namespace

DepthSlices depth_slices(const Config& config, const Problem& problem, const Tuning& tuning) {
  return {static_cast<int>(Workload(problem).size.k), config.tile.k, tuning.split_k_slices};
}

bool needs_reduction(const Config& config, const Problem& problem, const Tuning& tuning) {
  return tuning.split_k_mode == SplitKMode::parallel &&
         depth_slices(config, problem, tuning).count().value() > 1;
}

std::unique_ptr<Plan> make_plan(const Config& config, GpuFunction function, const Problem& problem,
                                const Tuning& tuning, Gpu& gpu) {
  return std::make_unique<GemmPlan>(config, function, problem, tuning, gpu);
}

}  // namespace sabre::multistage
