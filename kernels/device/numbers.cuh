// The types in which kernels compute, and their conversion to and from stored elements.
#pragma once

#include <cstdint>

#include "sabre/core/shared/integers.h"
#include "sabre/core/shared/numeric_type.h"
#include "sabre/device/unroll.cuh"

namespace sabre {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real real;
  Real imag;

  Complex operator+(Complex other) const { return {real + other.real, imag + other.imag}; }
  Complex operator*(Complex other) const {
    return {real * other.real - imag * other.imag, real * other.imag + imag * other.real};
  }
};

/// The register type that holds one real part of an element exactly.
template <NumericType T>
using RealOf =
    Choose<is_integer(T), int, Choose<traits(T).part == NumericType::f64, double, float>>;

template <NumericType T>
using NumberOf = Choose<is_complex(T), Complex<RealOf<T>>, RealOf<T>>;

/// To nearest, ties to even. A NaN stays one.
__forceinline__ float round_to_tf32(float value) {
  const uint32_t word = __float_as_uint(value);
  const uint32_t rounded = (word + 0xFFFU + (word >> 13 & 1U)) & ~0x1FFFU;
  return __uint_as_float(value == value ? rounded
                                        : 0x7FFFE000U);  // NOLINT(misc-redundant-expression)
}

/// The value of the element in the low bits of `word`, for types narrower than a register.
template <NumericType T>
__forceinline__ RealOf<T> decode(uint32_t word) {
  constexpr int spare = 32 - bits(T);
  if constexpr (traits(T).kind == NumberKind::signed_integer) {
    return static_cast<int>(word << spare) >> spare;
  } else if constexpr (is_integer(T)) {
    return static_cast<int>(word << spare >> spare);
  } else if constexpr (T == NumericType::bf16) {
    return __uint_as_float(word << 16);
  } else if constexpr (T == NumericType::fe5m2) {
    return decode<NumericType::f16>(word << 8);
  } else if constexpr (T == NumericType::fe4m3) {
    // Its fields, moved into those of an f16, give the value over 256. All ones is its only NaN.
    const uint32_t magnitude = word & 0x7FU;
    const uint32_t half = (word & 0x80U) << 8 | (magnitude == 0x7FU ? 0x7FFFU : magnitude << 7);
    return 256.0F * decode<NumericType::f16>(half);
  } else {
    float value = 0;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(static_cast<uint16_t>(word)));
    return value;
  }
}

/// Rounds and saturates without the conversion instruction, which starts with sm_89.
template <NumericType T>
__forceinline__ uint32_t encode_fp8(float value) {
  constexpr int fraction = traits(T).fraction_bits;
  constexpr int least_exponent = 129 - (1 << (traits(T).exponent_bits - 1));  // Biased as in f32.
  constexpr float largest = T == NumericType::fe4m3 ? 448.0F : 57344.0F;
  const float magnitude = fminf(fabsf(value), largest);
  const auto exponent = larger<uint32_t>(__float_as_uint(magnitude) >> 23, least_exponent);
  // Adding a number whose last place is the element's makes the adder do the rounding.
  const uint32_t shifter = (exponent + 23 - fraction) << 23;
  const uint32_t steps = __float_as_uint(magnitude + __uint_as_float(shifter)) - shifter;
  const uint32_t sign = __float_as_uint(value) >> 31 << 7;
  return isnan(value) ? 0x7FU : sign | (((exponent - least_exponent) << fraction) + steps);
}

/// Two neighbouring elements of a type narrower than a register, in the low bits of the result.
template <NumericType T>
__forceinline__ uint32_t encode_pair(float first, float second) {
  uint32_t pair = 0;
  if constexpr (is_integer(T)) {
    constexpr int count = 1 << bits(T);
    constexpr int lowest = traits(T).kind == NumberKind::signed_integer ? -count / 2 : 0;
    const auto saturate = [](float value) {
      return min(max(__float2int_rn(value), lowest), lowest + count - 1) & (count - 1);
    };
    pair = saturate(first) | saturate(second) << bits(T);
  } else if constexpr (T == NumericType::bf16) {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  } else if constexpr (T == NumericType::f16) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  } else {
#if __CUDA_ARCH__ >= 890
    uint16_t narrow = 0;
    if constexpr (T == NumericType::fe4m3) {
      asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(narrow) : "f"(second), "f"(first));
    } else {
      asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(narrow) : "f"(second), "f"(first));
    }
    pair = narrow;
#else
    pair = encode_fp8<T>(first) | encode_fp8<T>(second) << 8;
#endif
  }
  return pair;
}

/// Values that are moved together, in as few instructions as their size allows.
template <class Value, int Length>
struct alignas(smaller<int>(16, sizeof(Value) * Length)) Vector {
  Value items[Length];

  Value& operator[](int i) { return items[i]; }
  const Value& operator[](int i) const { return items[i]; }
};

}  // namespace sabre
