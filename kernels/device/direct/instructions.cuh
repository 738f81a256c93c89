#pragma once

#include <cstdint>

#include "sabre/core/shared/numeric_type.h"
#include "sabre/device/mma/load_matrices.cuh"

namespace sabre::direct {

using multistage::load_matrices;  // NOLINT(misc-unused-using-decls): the kernels call both.

/// Reads two 8 by 8 matrices of 16-bit units, at whose lines the first 16 lanes point.
template <bool Transpose>
__forceinline__ void load_matrices(uint32_t& m0, uint32_t& m1, uint32_t line) {
  if constexpr (Transpose) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(m0), "=r"(m1)
                 : "r"(line));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                 : "=r"(m0), "=r"(m1)
                 : "r"(line));
  }
}

/// Keeps later loads from shared memory behind earlier ones. Left free, the assembler starts so
/// many at once that it spills.
__forceinline__ void hold_back_loads() { __syncwarp(); }

/// d += a * b on the tensor cores, where a is 16 by 8.
template <NumericType T>
__forceinline__ void multiply_add(float (&d)[4], const uint32_t (&a)[2], const uint32_t* b) {
  if constexpr (T == NumericType::f16) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(b[0]));
  } else {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32"
        " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(b[0]));
  }
}

/// The same where a is 16 by 16.
template <NumericType T>
__forceinline__ void multiply_add(float (&d)[4], const uint32_t (&a)[4], const uint32_t* b) {
  if constexpr (T == NumericType::f16) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  } else {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  }
}

/// The f32 counterpart. A matrix then gives lane l channel l % 4 of pixel l / 4, and a channel
/// that is a group of its own needs nothing from another lane.
template <NumericType T, int Words>
__forceinline__ void multiply_add(float (&d)[2], const uint32_t (&a)[Words], const uint32_t* b) {
#pragma unroll
  for (int i = 0; i < Words; ++i) d[i % 2] += __uint_as_float(a[i]) * __uint_as_float(b[i / 2]);
}

}  // namespace sabre::direct
