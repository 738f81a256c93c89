// The block-level skeleton of the mma.sync and SIMT kernels. A block multiplies one slice of the
// depth of one tile, and passes the sums through shared memory to D or to the workspace.
#pragma once

#include <cstdint>

#include "sabre/device/multistage/operands.cuh"
#include "sabre/device/partials.cuh"

namespace sabre::multistage {

/// The sums of a tile on their way out of the registers, one band of lines at a time. Each group
/// of warps along k has its own copy of the band.
template <Config C>
class StagedBand {
  static constexpr Signature S = C.signature;
  static constexpr bool by_column = lines_are_columns(S);
  static constexpr Band band = C.band();

 public:
  __forceinline__ StagedBand(void* shared, int first_line)
      : sums_(static_cast<Sum<S>*>(shared)), first_line_(first_line) {}

  /// Takes the sums of the warp at `origin`, if they lie in this band.
  template <class Warp>
  __forceinline__ void fill(const Warp& warp, Shape origin) const {
    const int line = (by_column ? origin.n : origin.m) - first_line_;
    if (line < 0 || line >= band.lines) return;
    Sum<S>* corner =
        copy(origin.k / C.warp_tile().k) + line * band.pitch + (by_column ? origin.m : origin.n);
    warp.for_each_sum([corner](int row, int column, Sum<S> sum) {
      corner[by_column ? column * band.pitch + row : row * band.pitch + column] = sum;
    });
  }

  __forceinline__ void store(const OutputParams& output, TileOrigin origin, int thread) const {
    (by_column ? origin.column : origin.row) += first_line_;
    const TileParts parts{[this](int group) { return copy(group); }, C.warps.k, band.pitch};
    store_tile<S, by_column ? band.length : band.lines, by_column ? band.lines : band.length>(
        output, origin, parts, {thread, C.threads()});
  }

  /// Leaves the band in `part`, which holds a whole tile without padding.
  __forceinline__ void store_partial(Sum<S>* part, int thread) const {
    constexpr int length = 16 / sizeof(Sum<S>);
    using Run = Vector<Sum<S>, length>;
#pragma unroll 4
    for (unsigned at = thread * length; at < band.lines * band.length; at += C.threads() * length) {
      const int offset = at / band.length * band.pitch + at % band.length;
      Run total = *reinterpret_cast<const Run*>(copy(0) + offset);
#pragma unroll
      for (int group = 1; group < C.warps.k; ++group) {
        const Run more = *reinterpret_cast<const Run*>(copy(group) + offset);
#pragma unroll
        for (int i = 0; i < length; ++i) total[i] = total[i] + more[i];
      }
      *reinterpret_cast<Run*>(part + first_line_ * band.length + at) = total;
    }
  }

 private:
  __forceinline__ Sum<S>* copy(int group) const { return sums_ + group * band.lines * band.pitch; }

  Sum<S>* sums_;
  int first_line_;
};

/// `Split` says whether there are several slices. Leaving out the other case shortens the compile.
template <Config C, class Warp, bool Split, class Parameters>
__forceinline__ void gemm(const Parameters& params) {
  constexpr Signature S = C.signature;
  extern __shared__ __align__(128) char shared[];
  const int thread = static_cast<int>(threadIdx.x);
  __builtin_assume(thread >= 0 && thread < C.threads());

  const int job = params.first_job + static_cast<int>(blockIdx.x);
  const auto [tile, slice] = params.slices.count().divide(job);
  const TileIndex index = params.order(tile);
  const TileOrigin origin{index.batch, index.m * C.tile.m, index.n * C.tile.n};
  const Shape warp_origin = C.warp_origin(thread / warp_size);
  Warp warp(warp_origin, thread % warp_size);

  allow_next_launch();
  wait_for_previous_launch();
  multiply_operands<C>(warp, params, origin, params.slices[slice], thread, shared);

  const int lines = lines_are_columns(S) ? min(C.tile.n, params.output.n - origin.column)
                                         : min(C.tile.m, params.output.m - origin.row);
  constexpr int band_lines = C.band().lines;
#pragma unroll 1
  for (int line = 0; line < lines; line += band_lines) {
    const StagedBand<C> band(shared, line);
    __syncthreads();
    band.fill(warp, warp_origin);
    __syncthreads();
    if constexpr (Split) {
      band.store_partial(part_address<S>(params.partials, tile, slice), thread);
    } else {
      band.store(params.output, origin, thread);
    }
  }
  if constexpr (Split) {
    finish_part<S, C.tile.m, C.tile.n>(params.output, origin, params.partials, tile, slice, thread,
                                       C.threads(), [] { __syncthreads(); });
  }
}

}  // namespace sabre::multistage
