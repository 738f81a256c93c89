#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <optional>
#include <variant>

#include "sabre/core/convolution.h"
#include "sabre/core/error.h"
#include "sabre/core/gemm_configuration.h"
#include "sabre/core/matrix.h"

namespace sabre {

using Scalar = std::complex<double>;

/// D = alpha * A * B + beta * C for each batch. C is not read when beta is 0. In the pointer-array
/// kinds the batch and plane strides say only where the profiler puts the matrices.
struct Problem {
  Signature signature;
  std::variant<GemmUniversalConfiguration, GemmPlanarComplexBatchedConfiguration, ConvGeometry>
      configuration;
  int64_t batch_count = 1;
  Scalar alpha = 1;
  Scalar beta = 0;

  /// Only of a convolution.
  const ConvGeometry& geometry() const { return std::get<ConvGeometry>(configuration); }
  GemmCoord size() const;
  /// The memory of A, B, C and D.
  std::array<Matrix, 4> matrices() const;
  Matrix a() const { return matrices()[0]; }
  Matrix b() const { return matrices()[1]; }
  Matrix c() const { return matrices()[2]; }
  Matrix d() const { return matrices()[3]; }

  bool operator==(const Problem&) const = default;
};

/// The strides of one operand. Each one left out is packed: lines, then planes, then batches.
struct Strides {
  std::optional<int64_t> ld;
  std::optional<int64_t> batch;
  std::optional<int64_t> imag;
};

/// A problem with alpha 1 and beta 0, and the given strides for A, B, C and D.
Problem make_gemm_problem(const Signature& signature, GemmCoord size, int64_t batch_count = 1,
                          const std::array<Strides, 4>& strides = {});

/// A convolution with alpha 1 and beta 0.
Problem make_conv_problem(const Signature& signature, const ConvGeometry& geometry);

/// The same product, which is no convolution, written as D' = B' * A'.
Problem transposed(const Problem& problem);

/// The rule that a problem breaks, if any, in terms of the flags that set its fields.
Refusal validate(const Problem& problem);

}  // namespace sabre
