#pragma once

#include <cstdint>

#include "sabre/core/shared/layout.h"
#include "sabre/core/shared/numeric_type.h"

namespace sabre {

/// How the operands of a product are addressed. In the `array` kinds an operand is a table of
/// pointers: one for each batch, then, if planar, one for each batch's imaginary plane. The last
/// three are the directions of a convolution.
enum class ProblemKind : uint8_t {
  universal,
  array,
  planar_complex,
  planar_complex_array,
  fprop,
  dgrad,
  wgrad,
};

constexpr bool is_convolution(ProblemKind kind) {
  return kind == ProblemKind::fprop || kind == ProblemKind::dgrad || kind == ProblemKind::wgrad;
}

constexpr bool is_planar(ProblemKind kind) {
  return kind == ProblemKind::planar_complex || kind == ProblemKind::planar_complex_array;
}

constexpr bool is_pointer_array(ProblemKind kind) {
  return kind == ProblemKind::array || kind == ProblemKind::planar_complex_array;
}

/// Arithmetic that is less exact than the types say. It is used only when asked for.
enum class MathMode : uint8_t {
  standard,
  fast_accum,  ///< fp8 sums stay in the tensor cores, which keep 13 fraction bits.
  tf32,        ///< f32 operands are rounded to tf32 before they are multiplied.
};

struct MatrixFormat {
  NumericType element = NumericType::none;
  Layout layout = Layout::column;
  bool conjugate = false;

  constexpr bool operator==(const MatrixFormat&) const = default;
};

/// All that a kernel fixes about D = alpha * A * B + beta * C; sizes and strides are run-time
/// values. A planar-complex operand has the type of one plane. C has D's layout, even when void.
struct Signature {
  ProblemKind kind = ProblemKind::universal;
  MatrixFormat a;
  MatrixFormat b;
  MatrixFormat c;
  MatrixFormat d;
  NumericType accumulator = NumericType::f32;
  MathMode math = MathMode::standard;

  constexpr bool operator==(const Signature&) const = default;
};

constexpr bool is_complex(const Signature& signature) {
  return is_planar(signature.kind) || is_complex(signature.accumulator);
}

/// The real type in which alpha * sum + beta * C is computed. s32 wraps round. The result is then
/// rounded once to D's type, to nearest with ties to even; fp8 and narrow integers saturate.
constexpr NumericType epilogue_type(const Signature& signature) {
  const NumericType output = traits(signature.d.element).part;
  return output == NumericType::s32 || output == NumericType::f64 ? output : NumericType::f32;
}

constexpr MatrixFormat transposed(MatrixFormat format) {
  format.layout = traits(format.layout).transposed;
  return format;
}

/// The signature of the same product written as D' = B' * A'.
constexpr Signature transposed(const Signature& signature) {
  Signature result = signature;
  result.a = transposed(signature.b);
  result.b = transposed(signature.a);
  result.c = transposed(signature.c);
  result.d = transposed(signature.d);
  return result;
}

}  // namespace sabre
