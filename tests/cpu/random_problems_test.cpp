#include "support/random_problems.h"

#include <gtest/gtest.h>

#include "sabre/cpu/cpu_device.h"
#include "sabre/cpu/cpu_family.h"
#include "sabre/reference/vendor/openblas.h"

namespace sabre::support {
namespace {

TEST(RandomProblems, EachHasACpuKernelThatPasses) {
  CpuDevice device;
  Workbench workbench(device);
  ProblemGenerator generator(2019, {.extent = 96, .products = 2'000'000});
  for (int i = 0; i < 400; ++i) {
    const GemmProblem problem = generator.problem(generator.signature(), i % 2 == 0);
    const KernelList kernels = cpu_family().build(problem.signature, device.target(), {});
    ASSERT_FALSE(kernels.empty()) << describe(problem);
    const KernelPointer kernel = generator.pick(kernels);
    Tuning tuning = generator.tuning();
    if (kernel->supports(problem, tuning)) tuning = {};
    SCOPED_TRACE(kernel->description().name + " on " + describe(problem, tuning));
    ASSERT_EQ(kernel->supports(problem, tuning), std::nullopt);

    Verifier verifier(workbench, problem, {}, i);
    const Verdict verdict = verifier.check(*kernel->prepare(problem, tuning, device));
    EXPECT_TRUE(is_right(verdict, problem)) << verdict.message;
  }
}

TEST(RandomProblems, OpenBlasPassesThoseThatItTakes) {
  if (openblas_version().empty()) GTEST_SKIP() << "this build has no OpenBLAS";
  CpuDevice device;
  Workbench workbench(device);
  ProblemGenerator generator(2020, {.extent = 48, .products = 200'000});
  for (int taken = 0; taken < 200;) {
    const GemmProblem problem = generator.problem(generator.signature(), false);
    const KernelPointer kernel = openblas_kernel(problem.signature);
    if (!kernel) continue;
    Verifier verifier(workbench, problem, {}, ++taken);
    const Verdict verdict = verifier.check(*kernel->prepare(problem, {}, device));
    EXPECT_TRUE(is_right(verdict, problem)) << describe(problem) << ": " << verdict.message;
  }
}

}  // namespace
}  // namespace sabre::support
