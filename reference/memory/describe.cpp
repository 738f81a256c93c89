#include "sabre/reference/memory/describe.h"

#include <bit>
#include <cmath>

namespace sabre::reference {
namespace {

Codec integer_codec(const NumericTraits& type) {
  const double count = std::ldexp(1.0, type.bits);
  const double lowest = type.kind == NumberKind::signed_integer ? -count / 2 : 0;
  return {.bits = type.bits,
          .integer = true,
          .saturates = true,
          .lowest = lowest,
          .largest = lowest + count - 1};
}

Codec floating_codec(const NumericTraits& type) {
  const int bias = (1 << (type.exponent_bits - 1)) - 1;
  const double last_place = std::ldexp(1.0, -type.fraction_bits);
  // fe4m3 has no infinity: its top exponent holds numbers, and one NaN.
  const bool has_infinity = type.type != NumericType::fe4m3;
  const double largest =
      has_infinity ? std::ldexp(2 - last_place, bias) : std::ldexp(2 - 2 * last_place, bias + 1);
  return {.bits = type.bits,
          .has_infinity = has_infinity,
          .saturates = is_fp8(type.type),
          .bias = bias,
          .fraction_bits = type.fraction_bits,
          .stored_fraction_bits = type.bits - 1 - type.exponent_bits,
          .lowest = -largest,
          .largest = largest};
}

}  // namespace

Codec make_codec(NumericType type) {
  const NumericTraits part = traits(traits(type).part);
  return is_integer(type) ? integer_codec(part) : floating_codec(part);
}

View make_view(const Matrix& matrix, void* base) {
  const LayoutTraits layout = traits(matrix.format.layout);
  const int width = is_complex(matrix.format.element) ? 2 : 1;
  const int64_t batches = matrix.batch_stride == 0 ? 1 : matrix.batches;
  // A stride that is never stepped may be too large to multiply.
  const auto step = [&](int64_t stride) { return saturating_multiply(stride, width); };
  return {.codec = make_codec(matrix.format.element),
          .extent = {matrix.line_length(), matrix.lines(), batches, width * matrix.planes},
          .rows = matrix.rows,
          .columns = matrix.columns,
          .column_major = layout.column_major,
          .interleave_bits = std::countr_zero<unsigned>(layout.interleave),
          .is_tensor = layout.spatial_rank > 0,
          .base = base,
          .along_step = width,
          .line_step = step(matrix.ld),
          .batch_step = step(matrix.batch_stride),
          .part_step = width == 2 ? 1 : matrix.imag_stride};
}

View with_rows_in_order(View view, const Problem& problem, size_t operand) {
  const Layout layout = problem.matrices().at(operand).format.layout;
  if (layout == Layout::c32rsk32 || layout == Layout::c64rsk64) {
    view.alternating_filters = problem.geometry().k;
  }
  return view;
}

DistributedData make_data(const Distribution& distribution, size_t operand, uint64_t seed) {
  DistributedData data{.kind = distribution.kind,
                       .offset = distribution.min,
                       .factor = distribution.max - distribution.min,
                       .grain = distribution.scale ? std::exp2(-1.0 * *distribution.scale) : 0,
                       .nonzero_share = distribution.nonzero_share.at(operand),
                       .stream = scramble(seed + operand)};
  if (distribution.kind == DistributionKind::gaussian) {
    data.offset = distribution.mean;
    data.factor = distribution.stddev;
  } else if (distribution.kind == DistributionKind::sequential) {
    data.offset = distribution.start;
    data.factor = distribution.delta;
  }
  return data;
}

}  // namespace sabre::reference
