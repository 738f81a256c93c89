#pragma once

#include "sabre/core/gemm_problem.h"

namespace sabre::support {

/// Column-major, with C of D's type.
inline GemmSignature plain_signature(NumericType input, NumericType accumulator, NumericType output,
                                     GemmKind kind = GemmKind::universal) {
  return {kind, {input}, {input}, {output}, {output}, accumulator};
}

inline GemmProblem with_scalars(GemmProblem problem, Scalar alpha, Scalar beta) {
  problem.alpha = alpha;
  problem.beta = beta;
  return problem;
}

}  // namespace sabre::support
