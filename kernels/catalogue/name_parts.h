// Pieces of upstream's kernel-name grammar that several families spell alike.
#pragma once

#include <string>

#include "sabre/core/shared/signature.h"

namespace sabre {

/// `gemm`, `gemm_planar_complex` or `gemm_planar_complex_array`.
const char* operation_word(ProblemKind kind);

/// The types of A, B, the accumulator, C and D: `e4m3_e5m2_f32_void_bf16`.
std::string type_words(const Signature& signature);

/// `n`, `t`, `n32` and so on; `c` and `h` for the conjugates of `n` and `t`.
const char* layout_letters(const MatrixFormat& format);

}  // namespace sabre
