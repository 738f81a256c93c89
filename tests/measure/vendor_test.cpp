#include <gmock/gmock.h>

#include "sabre/reference/vendor/vendors.h"
#include "sabre/runtime/nvrtc.h"
#include "sabre/runtime/targets.h"
#include "support/example_problems.h"

namespace sabre::support {
namespace {

using enum NumericType;
using ::testing::HasSubstr;

GemmProblem problem_of(const GemmSignature& signature) {
  return make_gemm_problem(signature, {64, 64, 64});
}

class CublasOffers : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!has_nvrtc()) GTEST_SKIP() << "built without the CUDA Toolkit";
  }

  static VendorOffer offer(const GemmProblem& problem) {
    return vendor_kernel(Vendor::cublas, problem, made_up_target(90));
  }
};

TEST_F(CublasOffers, APlanarRowSaysWhatItIs) {
  const GemmProblem planar = problem_of(plain_signature(f16, f32, f16, GemmKind::planar_complex));
  ASSERT_TRUE(offer(planar).kernel);
  EXPECT_EQ(offer(planar).kernel->description().name, "cublas_gemm_four_real_products");
  EXPECT_THAT(offer(with_scalars(planar, {1, 2}, 0)).reason, HasSubstr("complex alpha"));
}

TEST_F(CublasOffers, WhatItLacksComesWithAReason) {
  EXPECT_THAT(offer(problem_of(plain_signature(s4, s32, s32))).reason, HasSubstr("no s4"));
  EXPECT_THAT(offer(problem_of(plain_signature(f16, f32, bf16))).reason, HasSubstr("bf16"));
  EXPECT_FALSE(offer(with_scalars(problem_of(plain_signature(f16, f16, f16)), 2, 0)).kernel);
}

TEST_F(CublasOffers, ConjugationFollowsTheLayoutOfD) {
  GemmSignature signature = plain_signature(cf32, cf32, cf32);
  signature.a.conjugate = true;
  EXPECT_THAT(offer(problem_of(signature)).reason, HasSubstr("conjugate"));
  signature.c.layout = signature.d.layout = Layout::row;
  EXPECT_TRUE(offer(problem_of(signature)).kernel);
}

TEST(Vendors, EachKeepsToItsOwnDevice) {
  const GemmProblem problem = problem_of(plain_signature(f32, f32, f32));
  EXPECT_THAT(vendor_kernel(Vendor::cublas, problem, Target{}).reason, HasSubstr("GPU"));
  EXPECT_THAT(vendor_kernel(Vendor::blas, problem, made_up_target(90)).reason, HasSubstr("CPU"));
}

}  // namespace
}  // namespace sabre::support
