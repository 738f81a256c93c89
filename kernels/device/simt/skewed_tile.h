// Where a SIMT kernel keeps its operands, and which of them each lane multiplies.
#pragma once

#include "sabre/device/multistage/operand_tile.h"
#include "sabre/device/simt/base_storage.h"

namespace sabre::multistage {

/// An operand's tile with a row of storage for each k, whatever its layout in global memory.
template <OperandTile T, class Scalar>
struct SkewedTile {
  using Storage =
      BaseStorage<Scalar, StorageShape<1, T.depth, T.rows, 1>, StorageShape<0, 0, T.skew(), 0>>;
  static_assert(sizeof(Storage) == T.plane_bytes());

  /// Of the element at a thread's `origin` plus a constant `step`, both being as `OperandTile::at`
  /// gives them.
  static constexpr SharedOffset offset(PitchLinearCoord origin, PitchLinearCoord step) {
    return {bytes_to(origin), bytes_to(step)};
  }

 private:
  static constexpr int bytes_to(PitchLinearCoord place) {
    const auto [position, line] = place;
    const int scalars =
        T.k_major() ? Storage::offset(0, position, line, 0) : Storage::offset(0, line, position, 0);
    return scalars * static_cast<int>(sizeof(Scalar));
  }
};

/// Eight lanes lie along the longer side of a warp's tile, and four along the other.
constexpr int lanes_along_m(Shape warp_tile) { return warp_tile.m >= warp_tile.n ? 8 : 4; }

/// How the `Lanes` lanes along one side of a warp's tile share its rows: each takes a run of
/// neighbouring rows in turn, so that a warp reads one stretch of shared memory with each load.
template <int Lanes, int WarpRows, NumericType Element>
struct LaneRows {
  static constexpr int count = WarpRows / Lanes;
  static constexpr int run = common_power_of_two(count, full_alignment(Element));

  /// The row of a lane's `index`th element. Any four neighbouring lanes form a square: only then
  /// do half a warp's 16-byte loads merge into one pass over the banks.
  static constexpr int row(int lane, int index) {
    const int position = Lanes == 8 ? lane % 2 + lane / 4 % 4 * 2 : lane / 2 % 2 + lane / 16 * 2;
    return (index / run * Lanes + position) * run + index % run;
  }
};

}  // namespace sabre::multistage
