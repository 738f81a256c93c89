#pragma once

#include <cstdint>

namespace sabre::multistage {

/// Reads four 8 by 8 matrices of 16-bit units. Lanes 8i to 8i + 7 point at the lines of matrix i.
template <bool Transpose>
__forceinline__ void load_matrices(uint32_t& m0, uint32_t& m1, uint32_t& m2, uint32_t& m3,
                                   uint32_t line) {
  if constexpr (Transpose) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(m0), "=r"(m1), "=r"(m2), "=r"(m3)
                 : "r"(line));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(m0), "=r"(m1), "=r"(m2), "=r"(m3)
                 : "r"(line));
  }
}

}  // namespace sabre::multistage
