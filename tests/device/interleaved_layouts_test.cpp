#include "sabre/device/conv/interleaved_layouts.h"

#include <gmock/gmock.h>

namespace sabre {
namespace {

using testing::ElementsAre;

TEST(TensorNCxHWx, GivesTheWorkedValues) {
  using Activation = TensorNCxHWx<4>;
  static_assert(Activation::kInterleave == 4 && Activation::kRank == 4);
  static_assert(Activation::kStrideRank == 3);
  constexpr Tensor4DCoord extent{2, 3, 5, 8};
  constexpr Activation layout = Activation::packed(extent);
  EXPECT_THAT(layout.stride(), ElementsAre(20, 60, 120));
  EXPECT_EQ(layout.capacity(extent), 240);
  EXPECT_EQ(layout({1, 2, 3, 6}), 234);
}

TEST(TensorNCxHWx, CountsPastTwoToThe32) {
  constexpr Tensor4DCoord extent{4, 1 << 14, 1 << 14, 64};
  constexpr auto layout = TensorNCxHWx<32>::packed(extent);
  EXPECT_EQ(layout.capacity(extent), int64_t{1} << 36);
  EXPECT_EQ(layout({3, extent.h - 1, extent.w - 1, 63}), layout.capacity(extent) - 1);
}

TEST(TensorCxRSKx, GivesTheWorkedValues) {
  constexpr Tensor4DCoord extent{2, 3, 3, 8};
  constexpr auto layout = TensorCxRSKx<4>::packed(extent);
  EXPECT_THAT(layout.stride(), ElementsAre(8, 24, 72));
  EXPECT_EQ(layout.capacity(extent), 144);
  EXPECT_EQ(layout({1, 2, 1, 6}), 134);
}

}  // namespace
}  // namespace sabre
