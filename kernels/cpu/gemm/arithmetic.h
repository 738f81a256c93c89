// The types in which the CPU kernels read and compute.
#pragma once

#include "sabre/core/matrix.h"
#include "sabre/cpu/simd/instruction_set.h"

namespace sabre::cpu {

/// An input as its loader should read it. A stored tf32 is a valid f32, and reading rounds to tf32.
inline Matrix as_loaded(Matrix input, MathMode math) {
  NumericType& element = input.format.element;
  if (element == NumericType::tf32) element = NumericType::f32;
  if (math == MathMode::tf32) element = NumericType::tf32;
  return input;
}

/// Calls `visit<T, E, Complex>()` with the types in which a signature is computed. f16 sums are
/// kept in f32.
template <class Visit>
auto visit_arithmetic(const Signature& signature, Visit visit) {
  const NumericType epilogue = epilogue_type(signature);
  if (is_integer(signature.accumulator)) {
    return epilogue == NumericType::s32 ? visit.template operator()<Integer, Integer, false>()
                                        : visit.template operator()<Integer, float, false>();
  }
  if (epilogue == NumericType::f64) {
    return is_complex(signature) ? visit.template operator()<double, double, true>()
                                 : visit.template operator()<double, double, false>();
  }
  return is_complex(signature) ? visit.template operator()<float, float, true>()
                               : visit.template operator()<float, float, false>();
}

}  // namespace sabre::cpu
