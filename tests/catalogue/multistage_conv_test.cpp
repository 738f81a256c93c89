#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "sabre/catalogue/mma/family.h"
#include "sabre/catalogue/name_pattern.h"
#include "sabre/catalogue/simt/family.h"
#include "sabre/core/signature_rules.h"
#include "sabre/runtime/nvrtc.h"
#include "sabre/runtime/targets.h"
#include "support/example_problems.h"

namespace sabre {
namespace {

using enum ProblemKind;
using enum NumericType;
using support::conv_axis;
using support::conv_signature;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;

const KernelFamily& family_of(const Signature& signature) {
  const bool rounds = signature.math == MathMode::tf32;
  return traits(signature.a.element).part == f32 && !rounds ? simt_family() : mma_family();
}

Problem layer(const Signature& signature, int channels, int groups = 1, int stride = 1) {
  const ConvAxis axis = conv_axis(56, 3, 1, stride);
  return make_conv_problem(
      signature,
      {.n = 32, .c = channels, .k = channels, .groups = groups, .axes = {{}, axis, axis}});
}

struct Named {
  Signature signature;
  std::string name;

  KernelPointer build(const Target& target) const {
    const TileRequest request = NamePattern{name}.spelt_request();
    for (const KernelPointer& kernel : family_of(signature).build(signature, target, request)) {
      if (kernel->description().name == name) return kernel;
    }
    return nullptr;
  }
};

const Named unity_stride{
    conv_signature(dgrad, f16, f32, f32),
    "cutlass_tensorop_s16816dgrad_optimized_f16_256x128_32x3_nhwc_unity_stride_align8"};

std::vector<Named> named_kernels() {
  return {unity_stride,
          {conv_signature(fprop, f32, f32, f32),
           "cutlass_simt_sfprop_optimized_128x128_8x2_nhwc_align1"},
          {conv_signature(dgrad, f16, f16, f16),
           "cutlass_tensorop_h16816dgrad_optimized_256x128_32x3_nhwc_align8"},
          {conv_signature(fprop, f16, f32, f32, Layout::ndhwc),
           "cutlass_tensorop_s16816fprop3d_optimized_f16_256x128_32x3"},
          {conv_signature(wgrad, bf16, f32, bf16, Layout::ncdhw),
           "cutlass_tensorop_bf16_s16816wgrad3d_optimized_bf16_64x64_32x3_ncdhw_align1"},
          {conv_signature(fprop, s8, s32, s8, Layout::nc32hw32),
           "cutlass_tensorop_s8_i16832fprop_optimized_s8_256x128_64x3_nc32hw32_align16"}};
}

TEST(MultistageConvolutions, AreBuiltByNameOnEveryGpu) {
  for (const Named& named : named_kernels()) {
    for (const int capability : {80, 86, 90}) {
      const KernelPointer kernel = named.build(made_up_target(capability));
      ASSERT_NE(kernel, nullptr) << named.name << " on sm_" << capability;
      EXPECT_EQ(kernel->description().iterator_algorithm, "optimized");
    }
  }
}

TEST(MultistageConvolutions, CompileWithoutSpilling) {
  if (!has_nvrtc()) GTEST_SKIP() << "this build has no CUDA Toolkit";
  int capability = 80;
  for (const Named& named : named_kernels()) {
    const KernelPointer kernel = named.build(made_up_target(capability));
    ASSERT_NE(kernel, nullptr) << named.name;
    const KernelSource source = kernel->sources(layer(named.signature, 64), {}).at(0);
    EXPECT_THAT(performance_faults(compile_with_nvrtc(source, capability).log), IsEmpty())
        << named.name;
    capability = capability == 80 ? 90 : 80;
  }
}

TEST(MultistageConvolutions, ServeEverySignatureWithAnyChannelsInLittleSharedMemory) {
  const Target target = made_up_target(86);
  for (const ProblemKind direction : {fprop, dgrad, wgrad}) {
    for (const Signature& signature : valid_signatures(direction)) {
      SCOPED_TRACE(name(direction) + (" " + name(signature.a)));
      EXPECT_FALSE(family_of(signature).curated(signature, target).empty());
      for (const int channels : {1, 6, 64}) {
        const Problem problem = layer(signature, channels);
        if (validate(problem)) continue;
        const KernelList kernels = family_of(signature).search_space(problem, target);
        ASSERT_FALSE(kernels.empty());
        EXPECT_EQ(kernels.front()->supports(problem, {}), std::nullopt);
      }
    }
  }
}

TEST(MultistageConvolutions, RefuseWhatTheirNamesExclude) {
  const KernelPointer kernel = unity_stride.build(made_up_target(80));
  ASSERT_NE(kernel, nullptr);
  const Signature& signature = unity_stride.signature;
  EXPECT_EQ(kernel->supports(layer(signature, 64, 8), {}), std::nullopt);
  EXPECT_THAT(kernel->supports(layer(signature, 64, 1, 2), {}), Optional(HasSubstr("stride")));
  const Problem narrow_groups = layer(signature, 64, 16);
  EXPECT_THAT(kernel->supports(narrow_groups, {}), Optional(HasSubstr("multiple of 8")));
}

TEST(MultistageConvolutions, SplitTheDepthOfAWgrad) {
  const Target target = made_up_target(80);
  const Problem problem = layer(conv_signature(wgrad, f32, f32, f32), 64);
  const KernelPointer kernel = simt_family().search_space(problem, target).at(0);
  EXPECT_GT(kernel->tunings(problem, target).at(0).split_k_slices, 8);
}

}  // namespace
}  // namespace sabre
