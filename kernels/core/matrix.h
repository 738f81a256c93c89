#pragma once

#include <cstdint>

#include "sabre/core/shared/signature.h"

namespace sabre {

/// The shape in memory of one operand: a batch of matrices, each with one or two planes.
/// Strides are in elements.
struct Matrix {
  MatrixFormat format;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t ld = 0;
  int64_t batches = 1;
  int64_t batch_stride = 0;
  int planes = 1;  ///< 2 for planar complex.
  int64_t imag_stride = 0;

  /// A line is the memory between two steps of ld: a column, a row, or an interleaved group.
  int64_t lines() const;
  /// The elements of one line, which is also the smallest valid ld.
  int64_t line_length() const;
  /// The elements from the first to just past the last. Saturates rather than overflows.
  int64_t span() const;
  /// The bytes that hold the span; 0 for a void operand. Saturates rather than overflows.
  int64_t bytes() const;
  /// Whether every stride in use is a multiple of `elements`.
  bool strides_divide_by(int64_t elements) const;

  bool operator==(const Matrix&) const = default;
};

/// The same memory, read with rows and columns exchanged.
Matrix transposed(Matrix matrix);

/// Sum and product of sizes that stop at INT64_MAX, so that an absurd size stays absurd.
int64_t saturating_add(int64_t a, int64_t b);
int64_t saturating_multiply(int64_t a, int64_t b);

}  // namespace sabre
