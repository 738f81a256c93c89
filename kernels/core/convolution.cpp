#include "sabre/core/convolution.h"

#include <limits>
#include <string>
#include <tuple>

#include <fmt/core.h>

#include "sabre/core/shared/integers.h"

namespace sabre {
namespace {

constexpr int64_t largest = std::numeric_limits<int32_t>::max();

/// The letters of the flags of one axis.
struct AxisLetters {
  char input;
  char filter;
  char output;
};

constexpr std::array<AxisLetters, ConvGeometry::rank> letters = {
    {{'d', 't', 'z'}, {'h', 'r', 'p'}, {'w', 's', 'q'}}};

Matrix tensor_matrix(MatrixFormat format, int64_t count, int64_t pixels, int64_t channels) {
  const bool per_item = traits(format.layout).matrix_per_item;
  Matrix matrix{.format = format,
                .rows = per_item ? pixels : saturating_multiply(count, pixels),
                .columns = channels,
                .batches = per_item ? count : 1};
  matrix.ld = matrix.line_length();
  matrix.batch_stride = saturating_multiply(matrix.lines(), matrix.ld);
  return matrix;
}

Refusal at_least(int least, const std::string& flag, int value) {
  if (value >= least) return {};
  return fmt::format("--{}={} must be at least {}", flag, value, least);
}

Refusal validate_axis(const ConvAxis& axis, AxisLetters letter) {
  const auto flag = [&](const char* word) { return fmt::format("{}_{}", word, letter.input); };
  for (const auto& [least, name, value] : {std::tuple{1, std::string(1, letter.input), axis.input},
                                           {1, std::string(1, letter.filter), axis.filter},
                                           {0, flag("pad"), axis.pad},
                                           {1, flag("stride"), axis.stride},
                                           {1, flag("dilation"), axis.dilation}}) {
    if (Refusal refusal = at_least(least, name, value)) return refusal;
  }
  const int64_t span = int64_t{axis.filter - 1} * axis.dilation + 1;
  const int64_t padded = axis.input + int64_t{2} * axis.pad;
  if (axis.output < 1 && span > padded) {
    return fmt::format("the output is empty: the filter spans {} along {}, and the padded input {}",
                       span, letter.input, padded);
  }
  if (Refusal refusal = at_least(1, std::string(1, letter.output), axis.output)) return refusal;
  if (padded + span + int64_t{axis.output} * axis.stride > largest) {
    return fmt::format("positions along {} must stay below 2^31", letter.input);
  }
  return {};
}

Refusal validate_channels(const Signature& signature, const ConvGeometry& geometry) {
  const Layout layout = signature.a.layout;
  const int interleave = traits(layout).interleave;
  if (interleave > 1 && geometry.groups > 1) {
    return fmt::format("{} cannot be grouped, so --g must be 1", name(layout));
  }
  for (const auto& [flag, channels] : {std::pair{'c', geometry.c}, {'k', geometry.k}}) {
    if (channels % geometry.groups != 0) {
      return fmt::format("--g={} must divide --{}={}", geometry.groups, flag, channels);
    }
    if (channels % interleave != 0) {
      return fmt::format("{} interleaves {} channels, which must divide --{}={}", name(layout),
                         interleave, flag, channels);
    }
  }
  return {};
}

/// Pixels and taps are the rows, columns and depth of the implicit product.
Refusal validate_counts(const ConvGeometry& geometry) {
  const auto count = [&](int ConvAxis::*member, int64_t factor) {
    for (const ConvAxis& axis : geometry.axes) factor = saturating_multiply(factor, axis.*member);
    return factor;
  };
  if (larger(count(&ConvAxis::input, geometry.n), count(&ConvAxis::output, geometry.n)) > largest) {
    return "the pixels of all images together must number less than 2^31";
  }
  if (count(&ConvAxis::filter, larger(geometry.c, geometry.k)) > largest) {
    return "the filter's taps times its channels must be less than 2^31";
  }
  return {};
}

}  // namespace

ConvTensor tensor_of(ProblemKind direction, size_t operand) {
  using enum ConvTensor;
  std::array tensors = {activation, filter, output, output};
  if (direction == ProblemKind::dgrad) tensors = {output, filter, activation, activation};
  if (direction == ProblemKind::wgrad) tensors = {output, activation, filter, filter};
  return tensors.at(operand);
}

int64_t implied_output(const ConvAxis& axis) {
  const int64_t room =
      axis.input + int64_t{2} * axis.pad - (int64_t{axis.filter} - 1) * axis.dilation - 1;
  return room < 0 || axis.stride < 1 ? 0 : room / axis.stride + 1;
}

GemmCoord implicit_size(ProblemKind direction, const ConvGeometry& geometry) {
  const int64_t outputs = geometry.n * geometry.output_pixels();
  const int64_t c = geometry.group_c();
  const int64_t k = geometry.group_k();
  if (direction == ProblemKind::fprop) return {outputs, k, geometry.taps() * c};
  if (direction == ProblemKind::wgrad) return {k, geometry.taps() * c, outputs};
  return {geometry.n * geometry.input_pixels(), c, geometry.taps() * k};
}

std::array<Matrix, 4> tensor_matrices(const Signature& signature, const ConvGeometry& geometry) {
  const auto matrix = [&](size_t operand, MatrixFormat format) {
    const ConvTensor tensor = tensor_of(signature.kind, operand);
    if (tensor == ConvTensor::filter) {
      return tensor_matrix(format, geometry.k, geometry.taps(), geometry.group_c());
    }
    return tensor == ConvTensor::activation
               ? tensor_matrix(format, geometry.n, geometry.input_pixels(), geometry.c)
               : tensor_matrix(format, geometry.n, geometry.output_pixels(), geometry.k);
  };
  return {matrix(0, signature.a), matrix(1, signature.b), matrix(2, signature.c),
          matrix(3, signature.d)};
}

Refusal validate(const Signature& signature, const ConvGeometry& geometry) {
  for (const auto& [flag, value] :
       {std::pair{"n", geometry.n}, {"c", geometry.c}, {"k", geometry.k}, {"g", geometry.groups}}) {
    if (Refusal refusal = at_least(1, flag, value)) return refusal;
  }
  for (size_t i = 0; i < letters.size(); ++i) {
    if (Refusal refusal = validate_axis(geometry.axes[i], letters.at(i))) return refusal;
  }
  if (traits(signature.a.layout).spatial_rank == 2 && geometry.axes[0] != ConvAxis{}) {
    return fmt::format("{} has no depth axis", name(signature.a.layout));
  }
  if (Refusal refusal = validate_channels(signature, geometry)) return refusal;
  return validate_counts(geometry);
}

}  // namespace sabre
