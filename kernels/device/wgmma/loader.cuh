// The producer: one warp that keeps the pipeline full.
#pragma once

#include <cstdint>

#include "sabre/device/dependent_launch.cuh"
#include "sabre/device/store_tile.cuh"
#include "sabre/device/wgmma/pipeline.cuh"
#include "sabre/device/wgmma/tma.cuh"

namespace sabre::wgmma {

/// Loads this block's share of one operand's tiles, for every block that needs them.
template <OperandTile Tile, int Planes>
class OperandLoader {
 public:
  /// The tiles start at `first` along m or n. This block is number `share` of those in `mask`.
  __forceinline__ OperandLoader(const TensorMap& map, const Input& input, int batch, int first,
                                int share, uint16_t mask)
      : map_(map), policy_(input.policy), first_(first), share_(share), mask_(mask) {
#pragma unroll
    for (int part = 0; part < Planes; ++part) {
      matrices_[part] = matrix_coordinates(batch * input.batch_bytes + part * input.imag_bytes);
    }
  }

  __forceinline__ void load(uint32_t to, int step, Barrier done) const {
    constexpr OperandTile shape = Tile;
    const int k = step * shape.depth;
    const int line = (shape.k_major ? first_ : k) + share_ * shape.box_lines();
    const int position = shape.k_major ? k : first_;
    to += share_ * shape.box_lines() * shape.swizzle_bytes();
#pragma unroll
    for (int box = 0; box < Planes * shape.slabs(); ++box) {
      const int part = box / shape.slabs();
      const int slab = box % shape.slabs();
      const BoxOrigin from{position + slab * shape.slab_elements(), line, matrices_[part]};
      const uint32_t address = to + part * shape.padded_bytes() + slab * shape.slab_bytes();
      if constexpr (shape.sharers == 1) {
        load_box(address, map_, from, done, policy_);
      } else {
        multicast_box(address, map_, from, done, policy_, mask_);
      }
    }
  }

 private:
  const TensorMap& map_;
  CachePolicy policy_;
  int first_;
  int share_;
  uint16_t mask_;
  MatrixCoordinates matrices_[Planes];
};

/// A stage holds the planes of A, then those of B.
template <Config C>
constexpr int b_offset = planes(C) * a_tile(C).padded_bytes();

/// A block's first unit works out its addresses while the barriers are still being set up: in a
/// short product, the time until the first load is a large share of the whole.
template <Config C>
__forceinline__ void load_unit(const Params& params, Pipeline<C>& pipeline, TileOrigin origin,
                               WorkUnit unit, bool first) {
  constexpr int landing_bytes = planes(C) * (a_tile(C).bytes() + b_tile(C).bytes());
  const ClusterPlace<C> place;
  uint16_t same_rows = 0;
  uint16_t same_columns = 0;
  for (int n = 0; n < C.cluster.n; ++n) same_rows |= 1 << place.rank_along_n(n);
  for (int m = 0; m < C.cluster.m; ++m) same_columns |= 1 << place.rank_along_m(m);
  const OperandLoader<a_tile(C), planes(C)> a(params.a_map, params.a, origin.batch, origin.row,
                                              place.n, same_rows);
  const OperandLoader<b_tile(C), planes(C)> b(params.b_map, params.b, origin.batch, origin.column,
                                              place.m, same_columns);
  if (first) {
    pipeline.wait_for_setup();
    wait_for_previous_launch();
  }
#pragma unroll 1
  for (int i = 0, step = unit.first_step; i < unit.steps; ++i, step += unit.stride) {
    pipeline.wait_until_empty();
    if (elect_one()) {
      pipeline.full().arrive_expecting(landing_bytes);
      a.load(pipeline.stage_address(), step, pipeline.full());
      b.load(pipeline.stage_address() + b_offset<C>, step, pipeline.full());
    }
    pipeline.advance();
  }
}

}  // namespace sabre::wgmma
