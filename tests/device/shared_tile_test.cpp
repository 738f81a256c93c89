#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include <gtest/gtest.h>

#include "sabre/device/mma/swizzled_tile.h"
#include "sabre/device/simt/skewed_tile.h"
#include "support/operand_tiles.h"

namespace sabre::multistage {
namespace {

using support::for_each_tile;

template <OperandTile T>
using SimtTile = SkewedTile<T, std::array<char, T.element_bits() / 8>>;

/// The most different words that one bank must supply at once, when each lane accesses `bytes` at
/// `offset(lane)`. The lanes are served in groups that ask for 128 bytes.
size_t conflict_degree(int bytes, const std::function<int(int)>& offset) {
  const int group = 128 / std::max(4, bytes);
  size_t degree = 0;
  for (int first = 0; first < warp_size; first += group) {
    std::array<std::set<int>, 32> banks;
    for (int lane = first; lane < first + group; ++lane) {
      for (int word = offset(lane) / 4; word <= (offset(lane) + bytes - 1) / 4; ++word) {
        banks.at(word % 32).insert(word);
      }
    }
    for (const std::set<int>& words : banks) degree = std::max(degree, words.size());
  }
  return degree;
}

/// Of all the stores that fill a tile.
template <OperandTile T>
size_t store_conflict_degree(SharedOffset (*offset)(PitchLinearCoord, PitchLinearCoord)) {
  using Map = StoreMap<T>;
  const int bytes = (T.scattered() ? 1 : T.access_elements()) * T.element_bits() / 8;
  size_t degree = 0;
  for (int i = 0; i < T.loading_warps() * T.accesses(); ++i) {
    const auto store = [&](int lane) {
      return offset(Map::initial_offset(i / T.accesses() * warp_size + lane),
                    Map::access_offset(i % T.accesses()))
          .bytes();
    };
    degree = std::max(degree, conflict_degree(bytes, store));
  }
  return degree;
}

/// Of all the reads that fetch a tile's fragments.
template <OperandTile T>
size_t read_conflict_degree() {
  using Tile = SwizzledTile<T>;
  const int cells = T.rows / cell_rows;
  size_t degree = 0;
  for (int i = 0; i < cells * T.depth / cell_depth(T.format.element); ++i) {
    const int cell = i % cells;
    const int k = i / cells * cell_depth(T.format.element);
    const auto read = [&](int lane) {
      return Tile::has_matrices
                 ? Tile::offset(Tile::matrix_line(cell, k, lane % 8), {}).bytes()
                 : Tile::offset(T.at(cell * cell_rows + lane / 4, k + lane % 4), {}).bytes();
    };
    degree =
        std::max(degree, conflict_degree(Tile::has_matrices ? 16 : T.element_bits() / 8, read));
  }
  return degree;
}

template <class Check>
void for_each_mma_tile(Check check) {
  for_each_tile<support::plain_tiles>(check);
  for_each_tile<support::interleaved_tiles>(check);
}

TEST(BaseStorage, HasUpstreamsWorkedValues) {
  using Storage = BaseStorage<float, StorageShape<1, 8, 128, 1>, StorageShape<0, 0, 4, 0>>;
  Storage storage{};
  EXPECT_EQ(Storage::Shape::kW, 128);
  EXPECT_EQ(Storage::Allocation::kW, 132);
  EXPECT_EQ(std::size(storage.scalars), 1056);
  EXPECT_EQ(Storage::leading_dim(), 132);
  EXPECT_EQ(storage.data() + Storage::offset(0, 3, 5, 0), &storage.scalars[401]);
}

TEST(BaseStorage, SkewsEveryAxis) {
  using Storage = BaseStorage<char, StorageShape<2, 3, 4, 5>, StorageShape<1, 1, 1, 1>>;
  EXPECT_EQ(sizeof(Storage), 3 * 4 * 5 * 6);
  EXPECT_EQ(Storage::offset(1, 2, 3, 4), ((1 * 4 + 2) * 5 + 3) * 6 + 4);
}

TEST(SkewedTile, IsFilledWithoutBankConflicts) {
  for_each_tile<support::simt_tiles>(
      []<OperandTile T>() { EXPECT_EQ(store_conflict_degree<T>(SimtTile<T>::offset), 1); });
}

TEST(SkewedTile, WouldHaveThemWithoutItsSkew) {
  constexpr OperandTile tile = support::simt_tile(NumericType::f32, Layout::row, 128, 8);
  const auto unskewed = [](PitchLinearCoord origin, PitchLinearCoord step) {
    const auto [k, row] = origin + step;
    return SharedOffset{4 * BaseStorage<float, StorageShape<1, 8, 128, 1>>::offset(0, k, row, 0)};
  };
  EXPECT_EQ(store_conflict_degree<tile>(unskewed), 8);
}

TEST(LaneRows, GiveEachSumToOneLaneAndAreReadWithoutBankConflicts) {
  using Rows = LaneRows<8, 64, NumericType::f32>;
  using Columns = LaneRows<4, 48, NumericType::f32>;
  std::set<int> sums;
  for (int i = 0; i < warp_size * Rows::count * Columns::count; ++i) {
    const int lane = i % warp_size;
    const int sum = i / warp_size;
    sums.insert(Rows::row(lane, sum % Rows::count) + 64 * Columns::row(lane, sum / Rows::count));
  }
  EXPECT_EQ(sums.size(), 64 * 48);
  EXPECT_EQ(*sums.rbegin(), 64 * 48 - 1);
  EXPECT_EQ(conflict_degree(16, [](int lane) { return 4 * Rows::row(lane, 0); }), 1);
  EXPECT_EQ(conflict_degree(16, [](int lane) { return 4 * Columns::row(lane, 0); }), 1);
}

TEST(SwizzledTile, GivesEachChunkItsOwnPlace) {
  for_each_mma_tile([]<OperandTile T>() {
    const auto [length, lines] = T.at(T.rows, T.depth);
    std::set<int> offsets;
    for (int i = 0; i < length * lines; i += full_alignment(T.format.element)) {
      offsets.insert(SwizzledTile<T>::offset({i % length, i / length}, {}).bytes());
    }
    EXPECT_EQ(offsets.size() * 16, T.plane_bytes());
    EXPECT_EQ(*offsets.rbegin() + 16, T.plane_bytes());
  });
}

TEST(SwizzledTile, PlacesASumOfCoordinatesHoweverItIsSplit) {
  for_each_mma_tile([]<OperandTile T>() {
    using Map = StoreMap<T>;
    for (int i = 0; i < Map::kThreads * T.accesses(); ++i) {
      const PitchLinearCoord origin = Map::initial_offset(i % Map::kThreads);
      const PitchLinearCoord step = Map::access_offset(i / Map::kThreads);
      const int whole = SwizzledTile<T>::offset(origin + step, {}).bytes();
      ASSERT_EQ(SwizzledTile<T>::offset(origin, step).bytes(), whole);
      ASSERT_EQ(SwizzledTile<T>::offset({}, origin + step).bytes(), whole);
    }
  });
}

TEST(SwizzledTile, IsFilledAndReadWithoutBankConflicts) {
  for_each_mma_tile([]<OperandTile T>() {
    EXPECT_EQ(store_conflict_degree<T>(SwizzledTile<T>::offset), 1);
    EXPECT_EQ(read_conflict_degree<T>(), 1);
  });
}

}  // namespace
}  // namespace sabre::multistage
