#pragma once

#include <cstdint>

#include "sabre/core/shared/numeric_type.h"

namespace sabre {

/// Converts between f32 and the code of a narrower float. Both directions select between
/// results rather than branch, so that loops over them are vectorised. They are always inlined,
/// because callers are compiled for different instruction sets. The reference has its own.
template <NumericType Type>
class SmallFloat {
 public:
  [[gnu::always_inline]] static float decode(uint32_t code) {
    const uint32_t sign = code >> sign_position << 31;
    const uint32_t magnitude = code & nan;
    if constexpr (rebias == 0) return to_float(code << dropped_bits);

    uint32_t result = (magnitude << dropped_bits) + rebias;
    const float subnormal = to_float(subnormal_anchor + magnitude) - to_float(subnormal_anchor);
    if (magnitude >> fraction_bits == 0) result = to_bits(subnormal);
    if (magnitude > largest) result |= f32_infinity;
    return to_float(sign | result);
  }

  /// Rounds to nearest, ties to even. fp8 saturates, and the others overflow to infinity.
  [[gnu::always_inline]] static uint32_t encode(float value) {
    constexpr uint32_t limit = is_fp8(Type) ? largest : largest + 1;
    constexpr uint32_t just_under_half = (1U << (dropped_bits - 1)) - 1;
    const uint32_t sign = to_bits(value) >> 31 << sign_position;
    const uint32_t magnitude = to_bits(value) & 0x7fffffff;
    const uint32_t odd = magnitude >> dropped_bits & 1;

    uint32_t code = (magnitude - rebias + just_under_half + odd) >> dropped_bits;
    if constexpr (rebias != 0) {
      const float anchored = to_float(magnitude) + to_float(subnormal_anchor);
      if (magnitude < smallest_normal) code = to_bits(anchored) - subnormal_anchor;
    }
    if (code > limit) code = limit;
    if (magnitude > f32_infinity) code = nan;
    return sign | code;
  }

 private:
  static constexpr int fraction_bits = traits(Type).fraction_bits;
  static constexpr int sign_position = traits(Type).exponent_bits + fraction_bits;
  static constexpr int dropped_bits = 23 - fraction_bits;
  static constexpr uint32_t bias = (1U << (traits(Type).exponent_bits - 1)) - 1;

  // Codes. fe4m3 has no infinity: its top exponent holds numbers, but for one NaN.
  static constexpr uint32_t nan = (1U << sign_position) - 1;
  static constexpr uint32_t largest = nan - (Type == NumericType::fe4m3 ? 1 : 1U << fraction_bits);

  // Bits of an f32.
  static constexpr uint32_t f32_infinity = 0x7f800000;
  static constexpr uint32_t rebias = (127 - bias) << 23;
  static constexpr uint32_t smallest_normal = rebias + (1U << 23);
  /// The power of two whose last bit is worth the smallest subnormal: adding it rounds to those.
  static constexpr uint32_t subnormal_anchor = smallest_normal + (uint32_t{dropped_bits} << 23);

  [[gnu::always_inline]] static float to_float(uint32_t bits) {
    return __builtin_bit_cast(float, bits);
  }
  [[gnu::always_inline]] static uint32_t to_bits(float value) {
    return __builtin_bit_cast(uint32_t, value);
  }
};

[[gnu::always_inline]] inline float round_to_tf32(float value) {
  using Tf32 = SmallFloat<NumericType::tf32>;
  return Tf32::decode(Tf32::encode(value));
}

}  // namespace sabre
