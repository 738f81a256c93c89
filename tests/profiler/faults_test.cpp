// The whole program, on planted kernels that are wrong, crash or take the device with them.
#include <csignal>

#include <unistd.h>

#include "profiler/program.h"
#include "sabre/cpu/cpu_device.h"
#include "sabre/cpu/cpu_family.h"
#include "sabre/profiler/run/program.h"

namespace sabre::support {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A processor that a kernel can leave unusable, as it can a GPU.
class FragileDevice final : public Device {
 public:
  std::string name() const override { return "fragile"; }
  const Target& target() const override { return cpu_.target(); }
  Stream stream() const override { return nullptr; }
  int64_t free_bytes() const override { return cpu_.free_bytes(); }
  Buffer allocate(size_t bytes) override { return cpu_.allocate(bytes); }
  void set_bytes(void* to, uint8_t value, size_t bytes) override {
    cpu_.set_bytes(to, value, bytes);
  }
  void copy(void* to, const void* from, size_t bytes) override { cpu_.copy(to, from, bytes); }
  void upload(void* to, const void* from, size_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { copy(to, from, bytes); }
  void synchronize() override {
    if (lost) throw DeviceError("an illegal address");
  }

  bool lost = false;

 private:
  CpuDevice cpu_;
};

class IdlePlan final : public Plan {
 public:
  size_t workspace_bytes() const override { return 0; }
  void run(const Operands& /*operands*/, Stream /*stream*/) const override {}
};

KernelDescription named(const Signature& signature, const std::string& name) {
  KernelDescription description = describe_operands(signature);
  description.name = name;
  description.provider = "CPU";
  return description;
}

/// Its name says what it does.
class PlantedKernel final : public Kernel {
 public:
  using Kernel::Kernel;

  std::unique_ptr<Plan> prepare(const Problem& problem, const Tuning& tuning,
                                Device& device) const override {
    const std::string& name = description().name;
    if (name == "wrong") return std::make_unique<IdlePlan>();
    if (name == "crashes") std::raise(SIGKILL);
    if (name == "poisons") dynamic_cast<FragileDevice&>(device).lost = true;
    device.synchronize();
    return cpu_family()
        .curated(problem.signature, device.target())
        .at(0)
        ->prepare(problem, tuning, device);
  }
};

class PlantedFamily final : public KernelFamily {
 public:
  explicit PlantedFamily(Lines names) : names_(std::move(names)) {}

  const char* label() const override { return "planted"; }

  KernelList curated(const Signature& signature, const Target& /*target*/) const override {
    KernelList kernels;
    for (const std::string& name : names_) {
      kernels.push_back(std::make_shared<PlantedKernel>(named(signature, name)));
    }
    return kernels;
  }

  KernelList build(const Signature& signature, const Target& target,
                   const TileRequest& /*request*/) const override {
    return curated(signature, target);
  }

  KernelList search_space(const Problem& problem, const Target& target) const override {
    return curated(problem.signature, target);
  }

 private:
  Lines names_;
};

class Faults : public ProgramTest {
 protected:
  static Ran run_planted(const Lines& names, const std::string& flags) {
    const PlantedFamily family(names);
    const auto open = [&](const Options& /*options*/) {
      Processor processor{.families = {&family}, .device = std::make_unique<FragileDevice>()};
      processor.target = processor.device->target();
      return processor;
    };
    const Lines words =
        command("--n=8 --k=8 --A=f32:row --profiling-iterations=2 --output=r " + flags);
    return run_forked([&] { return static_cast<int>(run_program(words, open)); });
  }

  static Lines results(const std::string& title) { return column("r.gemm.csv", title); }
};

TEST_F(Faults, AWrongKernelGetsNoTimeAndACommandThatRepeatsIt) {
  const Ran ran = run_planted({"wrong", "good"}, "--m=8 --seed=3 --junit-output=r");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(results("Disposition"), ElementsAre("incorrect", "passed"));
  EXPECT_EQ(results("Runtime").at(0), "0");
  EXPECT_THAT(ran.err, HasSubstr("cutlass_profiler --operation=gemm --kernels=wrong --m=8 --n=8"));
  EXPECT_THAT(ran.err, HasSubstr("--seed=3"));
  EXPECT_THAT(read_file("r.gemm.junit.xml"), HasSubstr("<failure message=\"incorrect\">"));
}

TEST_F(Faults, ADeadWorkerCostsOneRow) {
  const Ran ran = run_planted({"before", "crashes", "after"}, "--m=8,16");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(results("Disposition"),
              ElementsAre("passed", "failed", "passed", "passed", "failed", "passed"));
  EXPECT_THAT(results("m"), ElementsAre("8", "8", "8", "16", "16", "16"));
  EXPECT_THAT(ran.err, HasSubstr("crashes: failed: the worker was ended by signal 9"));
}

TEST_F(Faults, ALostDeviceCostsOneRow) {
  const Ran ran = run_planted({"poisons", "after"}, "--m=8");
  EXPECT_THAT(results("Disposition"), ElementsAre("failed", "passed"));
  EXPECT_THAT(ran.err, HasSubstr("poisons: failed: an illegal address"));
}

TEST_F(Faults, ASearchGoesOnWithoutTheKernelThatLostTheDevice) {
  EXPECT_EQ(run_planted({"poisons", "good"}, "--m=8,16 --best").status, 1);
  EXPECT_THAT(results("Operation"), ElementsAre("poisons", "good", "poisons", "good"));
  EXPECT_THAT(results("Disposition"), ElementsAre("failed", "passed", "failed", "passed"));
}

TEST_F(Faults, ASearchThatDiesBlamesNoKernel) {
  EXPECT_EQ(run_planted({"good", "crashes"}, "--m=8,16 --best").status, 1);
  EXPECT_THAT(results("Operation"), ElementsAre("search", "search"));
}

TEST_F(Faults, AWorkerThatDiesBeforeAnyKernelIsNotRestarted) {
  const auto open = [](const Options& /*options*/) -> Processor { _exit(7); };
  const Ran ran = run_forked([&] { return static_cast<int>(run_program(command("--m=8"), open)); });
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.err, "error: the worker exited with status 7\n");
}

}  // namespace
}  // namespace sabre::support
