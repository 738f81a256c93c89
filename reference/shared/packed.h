#pragma once

#include <cstdint>

namespace sabre::reference {

/// Matrices of doubles with no gaps: the batches of the real part, then those of any imaginary one.
struct Packed {
  double* data = nullptr;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t batches = 1;  ///< A single matrix serves every batch.
  bool column_major = true;

  int64_t row_step() const { return column_major ? 1 : columns; }
  int64_t column_step() const { return column_major ? rows : 1; }
  int64_t batch_step() const { return batches == 1 ? 0 : rows * columns; }
  int64_t part_size() const { return rows * columns * batches; }

  int64_t index(int64_t row, int64_t column, int64_t batch, int part = 0) const {
    return row * row_step() + column * column_step() + batch * batch_step() + part * part_size();
  }

  Packed part(int which) const {
    return {data + which * part_size(), rows, columns, batches, column_major};
  }
  Packed transposed() const { return {data, columns, rows, batches, !column_major}; }
  /// Row-major batches as one matrix.
  Packed stacked() const { return {data, rows * batches, columns, 1, false}; }
};

/// sum += sign * a * b in each batch of `sum`, which is column-major.
struct Product {
  Packed a;
  Packed b;
  Packed sum;
  double sign = 1;
};

/// A row-major sum is the column-major sum of the transposed product.
inline Product with_column_major_sum(const Product& product) {
  if (product.sum.column_major) return product;
  return {product.b.transposed(), product.a.transposed(), product.sum.transposed(), product.sign};
}

/// The parameter of the naive GPU product, whose blocks each take one slice of k.
struct SlicedProduct {
  Product product;
  int64_t slices = 1;
  int64_t slice_depth = 0;  ///< A multiple of `product_tile`.
};

/// The side of the square of sums that one block of the naive GPU product takes at a time.
constexpr int product_tile = 64;

}  // namespace sabre::reference
