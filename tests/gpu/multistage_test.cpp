#include <gmock/gmock.h>

#include "sabre/runtime/nvrtc.h"
#include "sabre/runtime/targets.h"
#include "support/kernel_test.h"
#include "support/random_problems.h"
#include "support/upstream_kernels.h"

namespace sabre::support {
namespace {

/// It needs no GPU. The kernels take turns at the targets.
TEST(UpstreamKernels, CompileWithoutSpilling) {
  if (!has_nvrtc()) GTEST_SKIP() << "this build has no CUDA Toolkit";
  constexpr std::array capabilities = {80, 86, 89, 90, 100, 120};
  size_t turn = 0;
  for (const UpstreamKernel& upstream : upstream_kernels()) {
    const int capability = capabilities.at(turn++ % capabilities.size());
    const KernelPointer kernel = upstream.build(made_up_target(capability));
    ASSERT_NE(kernel, nullptr) << upstream.name;
    const Problem problem = make_gemm_problem(upstream.signature, {256, 256, 256});
    const Compilation result = compile_with_nvrtc(kernel->sources(problem, {}).at(0), capability);
    EXPECT_THAT(performance_faults(result.log), testing::IsEmpty()) << upstream.name;
  }
}

using MultistageTest = KernelTest;

TEST_F(MultistageTest, UpstreamsKernelsAreRightOnAllOrFewMultiprocessors) {
  for (const UpstreamKernel& upstream : upstream_kernels()) {
    const KernelPointer kernel = upstream.build(gpu().target());
    ASSERT_NE(kernel, nullptr) << upstream.name;
    const Problem problem = make_gemm_problem(upstream.signature, {544, 288, 416}, 2);
    expect_right(*kernel, problem, {});
    expect_right(*kernel, problem, {.split_k_slices = 3, .sm_count = 5});
  }
}

}  // namespace
}  // namespace sabre::support
