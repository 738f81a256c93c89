#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "sabre/catalogue/tiny/family.h"
#include "sabre/catalogue/wgmma/family.h"

namespace sabre {
namespace {

using enum NumericType;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;

constexpr Target h100{90, 132, 50 << 20, 232448};
constexpr Signature tnn{.a = {bf16, Layout::row}, .b = {bf16}, .c = {none}, .d = {bf16}};

std::vector<std::string> names(const KernelList& kernels) {
  std::vector<std::string> all;
  for (const KernelPointer& kernel : kernels) all.push_back(kernel->description().name);
  return all;
}

TEST(WgmmaFamily, BuildsUpstreamsNames) {
  const TileRequest request{.cta = {128, 256, 64}, .cluster = {2, 1, 1}};
  EXPECT_THAT(
      names(wgmma_family().build(tnn, h100, request)),
      Contains("cutlass3x_sm90_tensorop_gemm_bf16_bf16_f32_void_bf16_128x256x64_2x1x1_0_tnn_"
               "align8_warpspecialized_cooperative_epi_tma"));
}

TEST(WgmmaFamily, ATallTileIsDescribedInTheProblemsAxes) {
  const TileDescription tile = wgmma_family().curated(tnn, h100).front()->description().tile;
  EXPECT_EQ(tile.cta, (Shape{256, 128, 64}));
  EXPECT_EQ(tile.instruction, (Shape{256, 64, 16}));
  EXPECT_EQ(tile.stages, 4);
}

TEST(WgmmaFamily, BuildsNothingThatDoesNotFit) {
  EXPECT_THAT(wgmma_family().build(tnn, h100, {.cta = {256, 256, 64}}), IsEmpty());
  EXPECT_THAT(wgmma_family().build(tnn, h100, {.cta = {100, 100, 64}}), IsEmpty());
  EXPECT_THAT(wgmma_family().build(tnn, h100, {.cta = {128, 256, 64}, .stages = 5}), IsEmpty());
  EXPECT_THAT(wgmma_family().curated(tnn, {80, 108, 40 << 20, 166912}), IsEmpty());
}

TEST(WgmmaFamily, EverySearchedKernelTakesItsProblemAndCanBeBuiltByName) {
  for (const GemmCoord size : {GemmCoord{4096, 4096, 4096}, {16, 4096, 7168}, {1001, 1001, 1001}}) {
    const Problem problem = make_gemm_problem(tnn, size);
    const KernelList kernels = wgmma_family().search_space(problem, h100);
    ASSERT_FALSE(kernels.empty());
    for (const KernelPointer& kernel : kernels) {
      const KernelDescription& description = kernel->description();
      const Shape cta = description.tile.cta;
      const Shape cluster = description.tile.cluster;
      const TileRequest request{.cta = {cta.m, cta.n, cta.k},
                                .cluster = {cluster.m, cluster.n, cluster.k},
                                .alignment = description.a.alignment};
      EXPECT_EQ(kernel->supports(problem, {}), std::nullopt);
      EXPECT_THAT(names(wgmma_family().build(tnn, h100, request)), Contains(description.name));
    }
  }
}

TEST(WgmmaFamily, SizesAndStridesAreNotCompiledIn) {
  const KernelPointer kernel = wgmma_family().curated(tnn, h100).front();
  EXPECT_EQ(kernel->sources(make_gemm_problem(tnn, {512, 512, 512}), {}).at(0).text,
            kernel->sources(make_gemm_problem(tnn, {4000, 72, 8}, 3), {}).at(0).text);
}

TEST(WgmmaFamily, AClusterThatSplitsKSaysWhatItNeeds) {
  const KernelPointer kernel = wgmma_family().build(tnn, h100, {.cluster = {1, 1, 4}}).back();
  EXPECT_THAT(kernel->supports(make_gemm_problem(tnn, {64, 64, 192}), {}),
              Optional(HasSubstr("k must be above 192")));
  EXPECT_THAT(kernel->supports(make_gemm_problem(tnn, {64, 64, 4096}), {.split_k_slices = 2}),
              Optional(HasSubstr("--split_k_slices must be 1")));
}

TEST(TinyFamily, OffersTheSmallestTileThatHoldsABatchedProblem) {
  EXPECT_THAT(names(tiny_family().specialists(make_gemm_problem(tnn, {9, 3, 20}, 1000), h100)),
              testing::ElementsAre(HasSubstr("16x4x24_1x1x1_1_tnn_align4")));
  EXPECT_THAT(tiny_family().specialists(make_gemm_problem(tnn, {33, 8, 8}, 1000), h100), IsEmpty());
}

}  // namespace
}  // namespace sabre
