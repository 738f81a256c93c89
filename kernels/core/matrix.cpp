#include "sabre/core/matrix.h"

#include <limits>
#include <utility>

namespace sabre {
namespace {
constexpr int64_t saturated = std::numeric_limits<int64_t>::max();
}  // namespace

int64_t saturating_add(int64_t a, int64_t b) {
  int64_t sum = 0;
  return __builtin_add_overflow(a, b, &sum) ? saturated : sum;
}

int64_t saturating_multiply(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? saturated : product;
}

int64_t Matrix::lines() const {
  const LayoutTraits layout = traits(format.layout);
  const int64_t strided = layout.column_major ? columns : rows;
  return strided / layout.interleave + (strided % layout.interleave == 0 ? 0 : 1);
}

int64_t Matrix::line_length() const {
  const LayoutTraits layout = traits(format.layout);
  return saturating_multiply(layout.column_major ? rows : columns, layout.interleave);
}

int64_t Matrix::span() const {
  if (rows == 0 || columns == 0 || batches == 0) return 0;
  int64_t elements = saturating_add(saturating_multiply(lines() - 1, ld), line_length());
  elements = saturating_add(elements, saturating_multiply(planes - 1, imag_stride));
  return saturating_add(elements, saturating_multiply(batches - 1, batch_stride));
}

int64_t Matrix::bytes() const {
  const int64_t total_bits = saturating_multiply(span(), bits(format.element));
  return total_bits == saturated ? saturated : total_bits / 8 + (total_bits % 8 == 0 ? 0 : 1);
}

bool Matrix::strides_divide_by(int64_t elements) const {
  return (lines() == 1 || ld % elements == 0) && (batches == 1 || batch_stride % elements == 0) &&
         (planes == 1 || imag_stride % elements == 0);
}

Matrix transposed(Matrix matrix) {
  matrix.format = transposed(matrix.format);
  std::swap(matrix.rows, matrix.columns);
  return matrix;
}

}  // namespace sabre
