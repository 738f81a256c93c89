#pragma once

#include "sabre/device/output.cuh"
#include "sabre/device/tiny/config.h"

namespace sabre::tiny {

/// Brings one operand of a block's matrices to shared memory, widened, conjugated and padded with
/// zeros. Construction starts every load, so that all are in flight before `store` needs one.
template <Config C, MatrixFormat Format, OperandTile Tile>
class OperandLoader {
  static constexpr int planes = is_planar(C.signature.kind) ? 2 : 1;
  static constexpr int run = C.alignment;
  static constexpr int runs_per_line = Tile.length() / run;
  static constexpr int runs_per_matrix = Tile.lines() * runs_per_line;
  static constexpr int runs = matrices_per_block(C) * runs_per_matrix;
  static constexpr int runs_per_thread = ceil_div(runs, threads);
  using Value = Sum<C.signature>;
  using Run = ElementRun<Format.element, run>;

 public:
  /// The operand is `extent` by k, and `matrices` of the block's exist.
  __forceinline__ OperandLoader(const MatrixRef& operand, int first_batch, int matrices, int extent,
                                int k)
      : length_(Tile.k_major ? k : extent) {
    const int lines = Tile.k_major ? extent : k;
#pragma unroll
    for (int i = 0; i < runs_per_thread; ++i) {
      const auto [matrix, line, position] = place(i);
      if (matrix >= matrices || line >= lines || position >= length_) continue;
#pragma unroll
      for (int part = 0; part < planes; ++part) {
        const Plane plane = operand.plane(first_batch + matrix, part);
        runs_[i][part] = Run::load(plane.base, plane.offset + line * operand.ld + position);
      }
    }
  }

  __forceinline__ void store(Value* tiles) const {
    constexpr OperandTile tile = Tile;
    constexpr int piece = smaller(run, tile.vector);
#pragma unroll
    for (int i = 0; i < runs_per_thread; ++i) {
      const auto [matrix, line, position] = place(i);
      if (runs % threads != 0 && matrix >= runs / runs_per_matrix) continue;
      Value* to = tiles + matrix * tile.stride() + tile.offset(line, position);
#pragma unroll
      for (int first = 0; first < run; first += piece) {
        Vector<Value, piece> values;
#pragma unroll
        for (int e = 0; e < piece; ++e) {
          // Past the end of a line a run holds padding, which may be NaN.
          const bool padding = Tile.k_major && run > 1 && position + first + e >= length_;
          values[e] = padding ? Value{} : value(i, first + e);
        }
        *reinterpret_cast<Vector<Value, piece>*>(to + first) = values;
      }
    }
  }

 private:
  struct Place {
    int matrix;
    int line;
    int position;
  };

  static __forceinline__ Place place(int i) {
    const unsigned number = i * threads + threadIdx.x % threads;
    return {static_cast<int>(number / runs_per_matrix),
            static_cast<int>(number % runs_per_matrix / runs_per_line),
            static_cast<int>(number % runs_per_line * run)};
  }

  __forceinline__ Value value(int i, int element) const {
    Value result;
    if constexpr (planes == 2) {
      result = {runs_[i][0][element], runs_[i][1][element]};
    } else {
      result = runs_[i][0][element];
    }
    if constexpr (Format.conjugate) result.imag = -result.imag;
    return result;
  }

  int length_;
  Run runs_[runs_per_thread][planes] = {};
};

}  // namespace sabre::tiny
