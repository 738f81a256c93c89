// The tensor-core instructions. `Opcode::text` names the shape and types of an `mma.sync`, and the
// sizes of the arrays choose the form of its operands.
#pragma once

#include <cstdint>

#include "sabre/device/multistage/copies.cuh"

namespace sabre::multistage {

/// Reads four 8 by 8 matrices of 16-bit units. Lanes 8i to 8i + 7 point at the lines of matrix i.
template <bool Transpose>
__forceinline__ void load_matrices(uint32_t& m0, uint32_t& m1, uint32_t& m2, uint32_t& m3,
                                   const char* line) {
  if constexpr (Transpose) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(m0), "=r"(m1), "=r"(m2), "=r"(m3)
                 : "r"(shared_window_address(line)));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(m0), "=r"(m1), "=r"(m2), "=r"(m3)
                 : "r"(shared_window_address(line)));
  }
}

/// d += a * b, in words.
template <class Opcode, int D, int A, int B>
__forceinline__ void mma(uint32_t (&d)[D], const uint32_t (&a)[A], const uint32_t (&b)[B]) {
  if constexpr (D == 4 && A == 4) {
    asm volatile("%10 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]),
                   "C"(Opcode::text));
  } else if constexpr (D == 4) {
    asm volatile("%7 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
                 : "r"(a[0]), "r"(a[1]), "r"(b[0]), "C"(Opcode::text));
  } else if constexpr (A == 4) {
    asm volatile("%8 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};"
                 : "+r"(d[0]), "+r"(d[1])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]),
                   "C"(Opcode::text));
  } else if constexpr (A == 2) {
    asm volatile("%5 {%0, %1}, {%2, %3}, {%4}, {%0, %1};"
                 : "+r"(d[0]), "+r"(d[1])
                 : "r"(a[0]), "r"(a[1]), "r"(b[0]), "C"(Opcode::text));
  } else {
    asm volatile("%4 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+r"(d[0]), "+r"(d[1])
                 : "r"(a[0]), "r"(b[0]), "C"(Opcode::text));
  }
}

/// d += a * b, in doubles.
template <class Opcode, int D, int A, int B>
__forceinline__ void mma(double (&d)[D], const double (&a)[A], const double (&b)[B]) {
  if constexpr (A == 8) {
    asm volatile(
        "%16 {%0, %1, %2, %3}, {%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15}, "
        "{%0, %1, %2, %3};"
        : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
        : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(a[4]), "d"(a[5]), "d"(a[6]), "d"(a[7]),
          "d"(b[0]), "d"(b[1]), "d"(b[2]), "d"(b[3]), "C"(Opcode::text));
  } else if constexpr (A == 4) {
    asm volatile("%10 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
                 : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]),
                   "C"(Opcode::text));
  } else if constexpr (A == 2) {
    asm volatile("%7 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
                 : "d"(a[0]), "d"(a[1]), "d"(b[0]), "C"(Opcode::text));
  } else {
    asm volatile("%4 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(d[0]), "+d"(d[1])
                 : "d"(a[0]), "d"(b[0]), "C"(Opcode::text));
  }
}

}  // namespace sabre::multistage
