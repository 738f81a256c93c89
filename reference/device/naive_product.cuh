// The textbook tiled product, in f64.
#pragma once

#include "sabre/reference/shared/packed.h"
#include "sabre/reference/shared/portable.h"
#include "sabre/reference/shared/view.h"
#include "sabre/reference/shared/walk.h"

namespace sabre::reference {

constexpr int side = 16;  ///< The threads of a block form a square, and k advances by its side.
constexpr int share = product_tile / side;
static_assert(side * side == block_threads);

using Panel = double[side][product_tile];

/// Copies `side` columns of `product_tile` rows from a corner, with zeros beyond the matrix.
inline void load_panel(Panel& panel, const Packed& from, int64_t batch, Cell corner) {
  for (int i = threadIdx.x; i < side * product_tile; i += block_threads) {
    const int64_t row = corner.row + i % product_tile;
    const int64_t column = corner.column + i / product_tile;
    const bool inside = row < from.rows && column < from.columns;
    panel[i / product_tile][i % product_tile] =
        inside ? from.data[from.index(row, column, batch)] : 0;
  }
}

inline void multiply_tile(const SlicedProduct& sliced, int64_t layer, int64_t top, int64_t left) {
  const Product& product = sliced.product;
  const int64_t batch = layer / sliced.slices;
  const int64_t begin = layer % sliced.slices * sliced.slice_depth;
  const int64_t end = begin + sliced.slice_depth;
  __shared__ Panel a;
  __shared__ Panel b;
  const int x = threadIdx.x % side;
  const int y = threadIdx.x / side;
  double sums[share][share] = {};
  for (int64_t first_k = begin; first_k < end && first_k < product.a.columns; first_k += side) {
    load_panel(a, product.a, batch, {top, first_k});
    load_panel(b, product.b.transposed(), batch, {left, first_k});
    __syncthreads();
#pragma unroll 2
    for (int k = 0; k < side; ++k) {
      for (int i = 0; i < share; ++i) {
        for (int j = 0; j < share; ++j) sums[i][j] += a[k][x + side * i] * b[k][y + side * j];
      }
    }
    __syncthreads();
  }

  const Packed& sum = product.sum;
#pragma unroll
  for (int i = 0; i < share * share; ++i) {
    const int64_t row = top + (x + side * (i % share));
    const int64_t column = left + (y + side * (i / share));
    if (row < sum.rows && column < sum.columns) {
      add_atomically(sum.data[sum.index(row, column, batch)],
                     product.sign * sums[i % share][i / share]);
    }
  }
}

/// The grid covers the rows, and strides over the columns and the slices of the batches.
extern "C" __global__ void __launch_bounds__(block_threads)
    naive_product(const __grid_constant__ SlicedProduct sliced) {
  const Packed& sum = sliced.product.sum;
  const int64_t top = int64_t{blockIdx.x} * product_tile;
  for (int64_t layer = blockIdx.z; layer < sum.batches * sliced.slices; layer += gridDim.z) {
    for (int64_t left = int64_t{blockIdx.y} * product_tile; left < sum.columns;
         left += int64_t{gridDim.y} * product_tile) {
      multiply_tile(sliced, layer, top, left);
    }
  }
}

}  // namespace sabre::reference
