#include "sabre/device/multistage/thread_map.h"

#include <algorithm>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "sabre/device/multistage/params.h"
#include "support/operand_tiles.h"

namespace sabre::multistage {
namespace {

using support::for_each_tile;

template <class Shape>
constexpr PitchLinearCoord extents{Shape::kContiguous, Shape::kStrided};

template <class Map>
PitchLinearCoord place(int thread, int access) {
  return Map::initial_offset(thread) + Map::access_offset(access);
}

template <class Map>
bool covers_exactly_once(PitchLinearCoord shape) {
  const int elements = shape.contiguous * shape.strided;
  std::vector<int> visits(elements);
  for (int i = 0; i < Map::kThreads * Map::Iterations::kCount; ++i) {
    const auto [position, line] = place<Map>(i % Map::kThreads, i / Map::kThreads);
    if (position + Map::kElementsPerAccess > shape.contiguous) return false;
    for (int e = 0; e < Map::kElementsPerAccess; ++e) {
      ++visits.at(line * shape.contiguous + position + e);
    }
  }
  return std::count(visits.begin(), visits.end(), 1) == elements;
}

TEST(WarpRakedThreadMap, HasUpstreamsWorkedValues) {
  using Map =
      PitchLinearWarpRakedThreadMap<PitchLinearShape<64, 16>, 128, PitchLinearShape<8, 4>, 8>;
  EXPECT_EQ(extents<Map::Detail::WarpArrangement>, (PitchLinearCoord{1, 4}));
  EXPECT_EQ(extents<Map::Iterations>, (PitchLinearCoord{1, 1}));
  EXPECT_EQ(Map::initial_offset(37), (PitchLinearCoord{40, 4}));
  EXPECT_EQ(Map::initial_offset(127), (PitchLinearCoord{56, 15}));
}

TEST(TransposeThreadMap, HasUpstreamsWorkedValuesForAnInterleavedTile) {
  constexpr OperandTile tile = support::mma_tile(NumericType::s8, Layout::nk32, 128, 64);
  using Load = LoadMap<tile>;
  EXPECT_EQ(extents<Load::Shape>, (PitchLinearCoord{4096, 2}));
  EXPECT_EQ(extents<Load::Detail::WarpThreadArrangement>, (PitchLinearCoord{32, 1}));
  EXPECT_EQ(extents<Load::Detail::WarpArrangement>, (PitchLinearCoord{2, 2}));
  EXPECT_EQ(extents<Load::Iterations>, (PitchLinearCoord{4, 1}));
  EXPECT_EQ(Load::initial_offset(37), (PitchLinearCoord{2128, 0}));
  EXPECT_EQ(Load::initial_offset(64), (PitchLinearCoord{0, 1}));
  EXPECT_EQ(Load::initial_offset(127), (PitchLinearCoord{2544, 1}));

  using Store = StoreMap<tile>;
  EXPECT_EQ(extents<Store::Detail::WarpThreadArrangement>, (PitchLinearCoord{2, 16}));
  EXPECT_EQ(Store::Detail::kWarpSize, 32);
  EXPECT_EQ(Store::Detail::kWarpCount, 4);
  EXPECT_EQ(extents<Store::Iterations>, (PitchLinearCoord{1, 4}));
  EXPECT_EQ(extents<Store::Delta>, (PitchLinearCoord{32, 16}));
  EXPECT_EQ(Store::initial_offset(37), (PitchLinearCoord{16, 66}));
  EXPECT_EQ(Store::initial_offset(64), (PitchLinearCoord{32, 0}));
  EXPECT_EQ(Store::initial_offset(127), (PitchLinearCoord{48, 79}));
}

TEST(TransposeThreadMap, SwapsTheArrangementOfTheWarps) {
  constexpr OperandTile tile = support::mma_tile(NumericType::s8, Layout::nk32, 256, 64, 8);
  EXPECT_EQ(extents<LoadMap<tile>::Detail::WarpArrangement>, (PitchLinearCoord{4, 2}));
  EXPECT_EQ(extents<StoreMap<tile>::Detail::WarpArrangement>, (PitchLinearCoord{2, 4}));
}

TEST(ThreadMaps, CoverTheirTilesExactlyOnce) {
  const auto check = []<OperandTile T>() {
    EXPECT_TRUE(covers_exactly_once<LoadMap<T>>(T.global_shape()));
    EXPECT_TRUE(covers_exactly_once<StoreMap<T>>(T.at(T.rows, T.depth)));
    EXPECT_EQ(LoadMap<T>::Iterations::kCount, T.accesses());
  };
  for_each_tile<support::plain_tiles>(check);
  for_each_tile<support::interleaved_tiles>(check);
  for_each_tile<support::simt_tiles>(check);
}

TEST(TransposeThreadMap, StoresEachVectorAtTheRowAndDepthThatItCameFrom) {
  for_each_tile<support::interleaved_tiles>([]<OperandTile T>() {
    constexpr int threads = LoadMap<T>::kThreads;
    for (int i = 0; i < threads * T.accesses(); ++i) {
      const auto [position, line] = place<LoadMap<T>>(i % threads, i / threads);
      const PitchLinearCoord expected{line * T.interleave() + position % T.interleave(),
                                      position / T.interleave()};
      ASSERT_EQ(place<StoreMap<T>>(i % threads, i / threads), expected);
    }
  });
}

RC_GTEST_PROP(DepthSlices, FollowEachOtherToTheEndOfTheDepth, ()) {
  const int depth = *rc::gen::oneOf(rc::gen::inRange(1, 3000), rc::gen::just(0x7FFFFFFF));
  const int stage_depth = *rc::gen::element(8, 24, 128);
  const int wanted = *rc::gen::inRange(1, 50);
  const DepthSlices slices(depth, stage_depth, wanted);
  RC_ASSERT(slices.count().value() <= wanted);
  int64_t reached = 0;
  for (int i = 0; i < slices.count().value(); ++i) {
    const auto [first, stages, last_depth] = slices[i];
    RC_ASSERT(first == reached);
    RC_ASSERT(stages >= larger(1, slices[0].stages - 1));
    RC_ASSERT(last_depth >= 1 && last_depth <= stage_depth);
    reached += int64_t{stages - 1} * stage_depth + last_depth;
  }
  RC_ASSERT(reached == depth);
}

}  // namespace
}  // namespace sabre::multistage
