// Batches of tiny matrices. Memory sets the pace, so each operand is read once, by whole cache
// lines, and the plain arithmetic units are enough.
#pragma once

#include "sabre/device/dependent_launch.cuh"
#include "sabre/device/tiny/operand_loader.cuh"

namespace sabre::tiny {

/// The rows or columns of one thread's patch.
struct PatchLines {
  int first;
  int step;

  int operator[](int i) const { return first + i * step; }
};

/// Reads `values[i][j]`: line i of a patch, at k + j.
template <OperandTile Tile, class Value>
__forceinline__ void read_patch(Value (&values)[patch][patch], const Value* matrix, PatchLines own,
                                int k) {
  constexpr OperandTile tile = Tile;
#pragma unroll
  for (int line = 0; line < patch; ++line) {
    const int offset = tile.k_major ? tile.offset(own[line], k) : tile.offset(k + line, own.first);
    const auto read = *reinterpret_cast<const Vector<Value, patch>*>(matrix + offset);
#pragma unroll
    for (int i = 0; i < patch; ++i) (tile.k_major ? values[line][i] : values[i][line]) = read[i];
  }
}

template <Signature S>
__forceinline__ void store_patch(const OutputParams& params, int batch, int row, PatchLines columns,
                                 const Vector<Sum<S>, patch> (&sums)[patch]) {
  const Output<S> output(params, batch);
  const bool whole = row + patch <= params.m && output.template allows_runs<patch>();
#pragma unroll
  for (int j = 0; j < patch; ++j) {
    const int column = columns[j];
    if (column >= params.n) continue;
    if (whole) {
      output.store(column, row, sums[j], output.template load<patch>(column, row));
      continue;
    }
    Vector<Sum<S>, patch> rest = sums[j];
#pragma unroll 1
    for (int i = row; i < min(row + patch, params.m); ++i) {
      output.store(column, i, Vector<Sum<S>, 1>{rest[0]}, output.template load<1>(column, i));
      rest = {rest[1], rest[2], rest[3]};  // Registers cannot be indexed at run time.
    }
  }
}

template <Config C>
__forceinline__ void gemm(const Params& params) {
  constexpr Signature S = C.signature;
  constexpr OperandTile a_shape = a_tile(C);
  constexpr OperandTile b_shape = b_tile(C);
  constexpr int per_block = matrices_per_block(C);
  using Value = Sum<S>;
  extern __shared__ __align__(16) char shared[];
  auto* a_tiles = reinterpret_cast<Value*>(shared);
  Value* b_tiles = a_tiles + per_block * a_shape.stride();

  allow_next_launch();
  wait_for_previous_launch();
  const int first_batch = static_cast<int>(blockIdx.x) * per_block;
  const int matrices = min(per_block, params.batches - first_batch);
  const OperandLoader<C, S.a, a_shape> a(params.a, first_batch, matrices, params.output.m,
                                         params.k);
  const OperandLoader<C, S.b, b_shape> b(params.b, first_batch, matrices, params.output.n,
                                         params.k);
  a.store(a_tiles);
  b.store(b_tiles);
  __syncthreads();

  constexpr unsigned down = C.tile.m / patch;
  constexpr unsigned across = C.tile.n / patch;
  const auto matrix = static_cast<int>(threadIdx.x / (down * across));
  if (matrix >= matrices) return;
  const PatchLines rows{static_cast<int>(threadIdx.x % down * patch), 1};
  // Where B allows it, neighbouring threads take neighbouring columns, so their stores join up.
  const auto own = static_cast<int>(threadIdx.x / down % across);
  const PatchLines columns = b_shape.k_major ? PatchLines{own, across} : PatchLines{own * patch, 1};

  Vector<Value, patch> sums[patch] = {};
#pragma unroll(sizeof(Value) == 4 ? 8 : 1)
  for (int k = 0; k < C.tile.k; k += patch) {
    Value a_values[patch][patch];
    Value b_values[patch][patch];
    read_patch<a_shape>(a_values, a_tiles + matrix * a_shape.stride(), rows, k);
    read_patch<b_shape>(b_values, b_tiles + matrix * b_shape.stride(), columns, k);
#pragma unroll
    for (int n = 0; n < patch * patch * patch; ++n) {
      const int step = n / (patch * patch);
      const int j = n / patch % patch;
      const int i = n % patch;
      sums[j][i] = sums[j][i] + a_values[i][step] * b_values[j][step];
    }
  }
  store_patch<S>(params.output, first_batch + matrix, rows.first, columns, sums);
}

}  // namespace sabre::tiny
