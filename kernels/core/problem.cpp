#include "sabre/core/problem.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include <fmt/core.h>

#include "sabre/core/signature_rules.h"

namespace sabre {
namespace {

using Matrices = std::array<Matrix, 4>;

constexpr std::array<char, 4> upper_names = {'A', 'B', 'C', 'D'};
constexpr std::array<char, 4> lower_names = {'a', 'b', 'c', 'd'};

/// The operands of a problem, with every stride still 0.
Matrices shapes(const Signature& signature, GemmCoord size, int64_t batch_count) {
  const auto shape = [&](MatrixFormat format, int64_t rows, int64_t columns) {
    return Matrix{.format = format,
                  .rows = rows,
                  .columns = columns,
                  .batches = batch_count,
                  .planes = is_planar(signature.kind) ? 2 : 1};
  };
  return {shape(signature.a, size.m, size.k), shape(signature.b, size.k, size.n),
          shape(signature.c, size.m, size.n), shape(signature.d, size.m, size.n)};
}

/// Calls `link(field of the configuration, field of an operand)` for each stride that they share.
template <class Configuration, class Link>
void link_strides(Configuration& configuration, Matrices& matrices, Link link) {
  auto& [a, b, c, d] = matrices;
  link(configuration.lda, a.ld);
  link(configuration.ldb, b.ld);
  link(configuration.ldc, c.ld);
  link(configuration.ldd, d.ld);
  link(configuration.batched_stride_A, a.batch_stride);
  link(configuration.batched_stride_B, b.batch_stride);
  link(configuration.batched_stride_C, c.batch_stride);
  link(configuration.batched_stride_D, d.batch_stride);
  if constexpr (requires { configuration.imag_stride_A; }) {
    link(configuration.imag_stride_A, a.imag_stride);
    link(configuration.imag_stride_B, b.imag_stride);
    link(configuration.imag_stride_C, c.imag_stride);
    link(configuration.imag_stride_D, d.imag_stride);
  }
}

/// Calls `visit` with whichever of the two GEMM configurations is held.
template <class Configuration, class Visit>
void visit_strides(Configuration& configuration, Visit visit) {
  if (auto* planar = std::get_if<GemmPlanarComplexBatchedConfiguration>(&configuration)) {
    visit(*planar);
  } else {
    visit(std::get<GemmUniversalConfiguration>(configuration));
  }
}

void pack(Matrix& matrix, const Strides& given) {
  matrix.ld = given.ld.value_or(matrix.line_length());
  const int64_t plane = saturating_multiply(matrix.lines(), matrix.ld);
  int64_t batch = plane;
  if (matrix.planes == 2) {
    matrix.imag_stride = given.imag.value_or(plane);
    batch = matrix.imag_stride < plane ? plane : saturating_add(matrix.imag_stride, plane);
  }
  matrix.batch_stride = given.batch.value_or(batch);
}

Refusal validate_strides(const Matrix& matrix, size_t operand) {
  if (matrix.ld < matrix.line_length()) {
    return fmt::format("--ld{}={} is too small: {} is {} by {} and {}, so it must be at least {}",
                       lower_names.at(operand), matrix.ld, upper_names.at(operand), matrix.rows,
                       matrix.columns, name(matrix.format), matrix.line_length());
  }
  if (matrix.batch_stride < 0 || matrix.imag_stride < 0) {
    return fmt::format("the strides of {} must not be negative", upper_names.at(operand));
  }
  return {};
}

/// Whether two lines of `length` elements, `ld` apart, collide when one matrix of them is moved by
/// `shift`.
bool collides(const Matrix& matrix, int64_t shift) {
  const int64_t line = std::min(shift / matrix.ld, matrix.lines() - 1);
  const int64_t gap = shift - line * matrix.ld;
  return gap < matrix.line_length() ||
         (line + 1 < matrix.lines() && matrix.ld - gap < matrix.line_length());
}

/// Two elements of D at one address would make the result depend on the order of the stores.
Refusal validate_no_overlap(const Matrix& d) {
  const auto overlap = [](const char* flag, int64_t stride, const char* parts) {
    return fmt::format("--{}={} makes {} of D overlap; no two outputs may share an address", flag,
                       stride, parts);
  };
  if (d.planes == 2 && collides(d, d.imag_stride)) {
    return overlap("imag_stride_D", d.imag_stride, "the two planes");
  }
  Matrix one_batch = d;
  one_batch.batches = 1;
  const int64_t reach = one_batch.span();
  for (int64_t apart = 1; apart < d.batches; ++apart) {
    const int64_t shift = apart * d.batch_stride;
    if (shift >= reach) break;
    if (collides(d, shift) || (d.planes == 2 && (collides(d, std::abs(shift - d.imag_stride)) ||
                                                 collides(d, shift + d.imag_stride)))) {
      return overlap("batched_stride_D", d.batch_stride, "the batches");
    }
  }
  return {};
}

Refusal validate_scalar(const char* flag, Scalar value, const Signature& signature) {
  if (value.imag() != 0 && !is_complex(signature)) {
    return fmt::format("--{} has an imaginary part, but the operands are real", flag);
  }
  const NumericType type = epilogue_type(signature);
  double largest = std::numeric_limits<double>::max();
  if (type == NumericType::f32) largest = std::numeric_limits<float>::max();
  if (type == NumericType::s32) largest = std::numeric_limits<int32_t>::max();
  if (!(std::abs(value.real()) <= largest && std::abs(value.imag()) <= largest)) {
    return fmt::format("--{} is outside the range of {}", flag, name(type));
  }
  if (type == NumericType::s32 && value.real() != std::trunc(value.real())) {
    return fmt::format("--{}={} must be a whole number when D is s32", flag, value.real());
  }
  return {};
}

Refusal validate_sizes(const Problem& problem) {
  if (is_convolution(problem.signature.kind))
    return validate(problem.signature, problem.geometry());
  constexpr int64_t largest = std::numeric_limits<int32_t>::max();
  const auto [m, n, k] = problem.size();
  for (const auto& [flag, value] :
       {std::pair{"m", m}, {"n", n}, {"k", k}, {"batch_count", problem.batch_count}}) {
    if (value < 1 || value > largest) {
      return fmt::format("--{}={} must be between 1 and {}", flag, value, largest);
    }
  }
  return {};
}

}  // namespace

GemmCoord Problem::size() const {
  if (is_convolution(signature.kind)) return implicit_size(signature.kind, geometry());
  GemmCoord size;
  visit_strides(configuration, [&](const auto& held) { size = held.problem_size; });
  return size;
}

Matrices Problem::matrices() const {
  if (is_convolution(signature.kind)) return tensor_matrices(signature, geometry());
  Matrices result = shapes(signature, size(), batch_count);
  visit_strides(configuration, [&](const auto& held) {
    link_strides(held, result, [](int64_t from, int64_t& to) { to = from; });
  });
  return result;
}

Problem make_conv_problem(const Signature& signature, const ConvGeometry& geometry) {
  return {.signature = signature, .configuration = geometry, .batch_count = geometry.groups};
}

Problem make_gemm_problem(const Signature& signature, GemmCoord size, int64_t batch_count,
                          const std::array<Strides, 4>& strides) {
  Matrices matrices = shapes(signature, size, batch_count);
  for (size_t i = 0; i < matrices.size(); ++i) pack(matrices.at(i), strides.at(i));

  Problem problem{.signature = signature, .batch_count = batch_count};
  if (is_planar(signature.kind)) problem.configuration = GemmPlanarComplexBatchedConfiguration{};
  visit_strides(problem.configuration, [&](auto& held) {
    held.problem_size = size;
    link_strides(held, matrices, [](int64_t& to, int64_t from) { to = from; });
  });
  return problem;
}

Problem transposed(const Problem& problem) {
  const auto strides = [](const Matrix& x) { return Strides{x.ld, x.batch_stride, x.imag_stride}; };
  const auto [a, b, c, d] = problem.matrices();
  const auto [m, n, k] = problem.size();
  Problem result = make_gemm_problem(transposed(problem.signature), {n, m, k}, problem.batch_count,
                                     {strides(b), strides(a), strides(c), strides(d)});
  result.alpha = problem.alpha;
  result.beta = problem.beta;
  return result;
}

Refusal validate(const Problem& problem) {
  const Signature& signature = problem.signature;
  if (Refusal refusal = validate(signature)) return refusal;
  if (Refusal refusal = validate_sizes(problem)) return refusal;
  if (Refusal refusal = validate_scalar("alpha", problem.alpha, signature)) return refusal;
  if (Refusal refusal = validate_scalar("beta", problem.beta, signature)) return refusal;
  if (signature.c.element == NumericType::none && problem.beta != 0.0) {
    return "--beta must be 0 when C is void";
  }
  const Matrices matrices = problem.matrices();
  for (size_t i = 0; i < matrices.size(); ++i) {
    if (Refusal refusal = validate_strides(matrices.at(i), i)) return refusal;
    if (matrices.at(i).bytes() == std::numeric_limits<int64_t>::max()) {
      return fmt::format("{} is larger than any memory", upper_names.at(i));
    }
  }
  return validate_no_overlap(problem.d());
}

}  // namespace sabre
