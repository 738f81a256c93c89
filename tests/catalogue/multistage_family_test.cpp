#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "sabre/catalogue/mma/family.h"
#include "sabre/catalogue/simt/family.h"
#include "sabre/core/signature_rules.h"
#include "support/upstream_kernels.h"

namespace sabre {
namespace {

using enum NumericType;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr Target a100{80, 108, 40 << 20, 163 << 10};
constexpr Target a40{86, 84, 6 << 20, 99 << 10};
constexpr Target l40{89, 142, 96 << 20, 99 << 10};
constexpr Target h100{90, 132, 50 << 20, 227 << 10};
const Signature f16_nn = support::plain_signature(f16, f32, f16);

std::vector<std::string> names(const KernelList& kernels) {
  std::vector<std::string> all;
  for (const KernelPointer& kernel : kernels) all.push_back(kernel->description().name);
  return all;
}

std::string first_name(const Signature& signature, const Target& target) {
  return mma_family().curated(signature, target).at(0)->description().name;
}

/// One signature for each way of reading A and B and of laying out D.
std::vector<Signature> distinct_signatures() {
  std::vector<Signature> signatures = valid_signatures(ProblemKind::universal);
  for (const Signature& planar : valid_signatures(ProblemKind::planar_complex)) {
    signatures.push_back(planar);
  }
  std::erase_if(signatures, [](const Signature& s) {
    const bool usual_output = s.c.element == s.d.element && s.d.element == s.accumulator;
    return !usual_output || s.a.element != s.b.element || s.a.conjugate || s.b.conjugate;
  });
  return signatures;
}

const KernelFamily& main_family(const Signature& signature) {
  const bool needs_simt =
      traits(signature.a.element).part == f32 && signature.math == MathMode::standard;
  return needs_simt ? simt_family() : mma_family();
}

TEST(MultistageFamilies, BuildUpstreamsNamesOnEveryGpu) {
  for (const support::UpstreamKernel& kernel : support::upstream_kernels()) {
    for (const Target& target : {a100, a40, h100}) {
      EXPECT_NE(kernel.build(target), nullptr) << kernel.name << " " << target.compute_capability;
    }
  }
}

TEST(MultistageFamilies, SpellWhatUpstreamsGrammarLeavesOut) {
  Signature signature{.a = {f16, Layout::row}, .b = {f16}, .c = {none}, .d = {bf16}};
  signature.c.layout = signature.d.layout = Layout::row;
  EXPECT_EQ(first_name(signature, a100),
            "cutlass_tensorop_void_bf16_s16816gemm_f16_256x128_32x3_tnt_align8");

  Signature planar = f16_nn;
  planar.kind = ProblemKind::planar_complex_array;
  planar.a.conjugate = true;
  EXPECT_EQ(first_name(planar, a100),
            "cutlass_tensorop_f16_s16816gemm_planar_complex_array_f16_128x128_32x3_cn_align8");

  const TileRequest request{.cta = {128, 128, 32}, .warps = {4, 2, 1}, .stages = 3};
  EXPECT_EQ(names(mma_family().build(f16_nn, a100, request)).at(0),
            "cutlass_tensorop_f16_s16816gemm_f16_128x128_32x3_nn_align8_warps4x2x1");
}

TEST(MultistageFamilies, PreferTheInstructionThatAGpuRunsFastest) {
  const Signature fp8 = support::plain_signature(fe4m3, f32, f32);
  EXPECT_THAT(first_name(fp8, a100), HasSubstr("_s16816f16gemm_e4m3_"));
  EXPECT_THAT(first_name(fp8, l40), HasSubstr("_s16832gemm_e4m3_"));
  const Signature nibbles = support::plain_signature(s4, s32, s32);
  EXPECT_THAT(first_name(nibbles, a100), HasSubstr("_i16864gemm_s4_"));
  EXPECT_THAT(first_name(nibbles, h100), HasSubstr("_i16832s8gemm_s4_"));
  const Signature doubles = support::plain_signature(f64, f64, f64);
  EXPECT_THAT(first_name(doubles, a100), HasSubstr("_d884gemm_128x128_"));
  EXPECT_THAT(first_name(doubles, h100), HasSubstr("_d1688gemm_128x128_"));
  EXPECT_THAT(first_name(support::plain_signature(cf64, cf64, cf64), h100),
              HasSubstr("_z1684gemm_128x64_"));
}

TEST(MultistageFamilies, ServeEverySignatureAtEveryAlignmentInLittleSharedMemory) {
  for (const Signature& signature : distinct_signatures()) {
    const KernelFamily& family = main_family(signature);
    SCOPED_TRACE(name(signature.a) + " " + name(signature.b) + " " + name(signature.d));
    EXPECT_THAT(family.curated(signature, a40).size(), testing::AnyOf(2, 3, 4));
    for (int alignment = full_alignment(signature.a.element); alignment > 0; alignment /= 2) {
      const auto all = names(family.build(signature, a40, {.alignment = alignment}));
      EXPECT_THAT(all, Not(IsEmpty()));
      EXPECT_EQ(std::set(all.begin(), all.end()).size(), all.size()) << "a name is repeated";
    }
  }
}

TEST(MultistageFamilies, BuildNothingThatDoesNotFit) {
  for (const TileRequest& request : std::vector<TileRequest>{{.cta = {100, 128, 32}},
                                                             {.cta = {128, 128, 8}},
                                                             {.cta = {512, 512, 32}},
                                                             {.cta = {0, -16, 1 << 30}},
                                                             {.cta = {256, 128, 32}, .stages = 5},
                                                             {.cluster = {2, 1, 1}},
                                                             {.warps = {0, 1, 1}},
                                                             {.instruction = {8, 8, 4}},
                                                             {.stages = 1},
                                                             {.alignment = 3},
                                                             {.alignment = 16}}) {
    EXPECT_THAT(names(mma_family().build(f16_nn, a40, request)), IsEmpty());
  }
  EXPECT_THAT(simt_family().curated(f16_nn, a40), IsEmpty());
  EXPECT_THAT(mma_family().curated(f16_nn, Target{}), IsEmpty());
}

TEST(MultistageFamilies, SearchKernelsThatTakeTheProblemAndCanBeBuiltByName) {
  for (const Signature& signature : {f16_nn, support::plain_signature(f32, f32, f32)}) {
    for (const GemmCoord size : {GemmCoord{4096, 4096, 4096}, {3, 5000, 7001}, {1, 1, 1}}) {
      const Problem problem = make_gemm_problem(signature, size);
      const KernelList kernels = main_family(signature).search_space(problem, a100);
      ASSERT_THAT(kernels, Not(IsEmpty()));
      for (const KernelPointer& kernel : kernels) {
        const KernelDescription& description = kernel->description();
        const Shape cta = description.tile.cta;
        const TileRequest request{.cta = {cta.m, cta.n, cta.k},
                                  .stages = description.tile.stages,
                                  .alignment = description.a.alignment};
        EXPECT_EQ(kernel->supports(problem, kernel->tunings(problem, a100).at(0)), std::nullopt);
        EXPECT_THAT(names(main_family(signature).build(signature, a100, request)),
                    Contains(description.name));
      }
    }
  }
}

TEST(MultistageFamilies, SplitTheDepthOnlyWhenTheTilesCannotFillTheGpu) {
  const auto slices = [](GemmCoord size) {
    const Problem problem = make_gemm_problem(f16_nn, size);
    const KernelPointer kernel = mma_family().search_space(problem, a100).at(0);
    return kernel->tunings(problem, a100).at(0).split_k_slices;
  };
  EXPECT_EQ(slices({8192, 8192, 1024}), 1);
  EXPECT_GT(slices({64, 64, 65536}), 16);
}

TEST(MultistageFamilies, LeaveAllButSmallMatricesToWgmma) {
  const GemmCoord large{2048, 2048, 2048};
  EXPECT_THAT(mma_family().search_space(make_gemm_problem(f16_nn, large), h100), IsEmpty());
  EXPECT_THAT(names(mma_family().search_space(make_gemm_problem(f16_nn, {32, 32, 32}, 9999), h100)),
              Contains(HasSubstr("_32x32_")));
}

TEST(MultistageFamilies, SearchGaussianKernelsBesideThePlainOnesButCurateNone) {
  const Signature signature = support::plain_signature(cf64, cf64, cf64);
  const Problem problem = make_gemm_problem(signature, {2048, 2048, 2048});
  EXPECT_THAT(names(mma_family().search_space(problem, h100)),
              testing::AllOf(Contains(HasSubstr("_z1684")), Contains(HasSubstr("_gz1684"))));
  EXPECT_THAT(names(mma_family().curated(signature, h100)), Each(HasSubstr("_z1684")));
}

}  // namespace
}  // namespace sabre
