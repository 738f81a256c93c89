#pragma once

#include <cstdint>

#include "sabre/device/store_tile.cuh"
#include "sabre/device/wgmma/accumulator.cuh"

namespace sabre::wgmma {

/// The elements of C under one chunk, each in the thread that holds its sum.
template <Config C>
class SourceChunk {
  static constexpr Signature S = C.signature;
  static constexpr int columns = chunk_columns(C);
  static constexpr int parts = planes(C);
  using Single = ElementRun<S.c.element, 1>;
  using Pair = ElementRun<S.c.element, 2>;

 public:
  __forceinline__ SourceChunk(const OutputParams& params, TileOrigin start, int thread) {
    const int row = start.row + fragment_row(thread);
    const int column = start.column + fragment_column(thread);
    const int64_t ld = params.c.ld;
    const bool inside =
        start.row + instruction_rows <= params.m && start.column + columns <= params.n;
#pragma unroll
    for (int part = 0; part < parts; ++part) {
      const Plane plane = params.c.plane(start.batch, part);
      const int64_t own = plane.offset + offset_of<S.c.layout>(row, column, ld);
      const auto index = [&](int i, int next) {
        return own + offset_of<S.c.layout>(i % 2 * 8, i / 2 * 8 + next, ld);
      };
      if (!lines_are_columns(S) && inside && ld % 2 == 0 &&
          Pair::is_aligned(plane.base, plane.offset)) {
#pragma unroll
        for (int i = 0; i < columns / 4; ++i) pairs_[part][i] = Pair::load(plane.base, index(i, 0));
        continue;
      }
      const auto single = [&](int i, int next) {
        const bool exists = row + i % 2 * 8 < params.m && column + i / 2 * 8 + next < params.n;
        return exists ? Single::load(plane.base, index(i, next)) : Single{};
      };
#pragma unroll
      for (int i = 0; i < columns / 4; ++i)
        pairs_[part][i] = Pair::joined(single(i, 0), single(i, 1));
    }
  }

  /// The element under value `i` of the chunk's part of a fragment.
  __forceinline__ Result<S> operator[](int i) const {
    if constexpr (parts == 2) {
      return {pairs_[0][i / 2][i % 2], pairs_[1][i / 2][i % 2]};
    } else {
      return static_cast<Result<S>>(pairs_[0][i / 2][i % 2]);
    }
  }

 private:
  Pair pairs_[parts][columns / 4];
};

}  // namespace sabre::wgmma
