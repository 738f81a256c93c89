#pragma once

#include "sabre/reference/verifier.h"
#include "support/describe_problem.h"
#include "support/gpu_test.h"

namespace sabre::support {

/// For tests of chosen GPU kernels on chosen problems.
class KernelTest : public GpuTest {
 protected:
  static void expect_right(const Kernel& kernel, const Problem& problem, const Tuning& tuning) {
    Verifier verifier(workbench(), problem, {.providers = {{ReferenceProvider::device}}}, 1);
    const Verdict verdict = verifier.check(*kernel.prepare(problem, tuning, gpu()));
    EXPECT_EQ(verdict.outcome, Outcome::passed)
        << kernel.description().name << " on " << describe(problem, tuning) << verdict.message;
  }
};

}  // namespace sabre::support
