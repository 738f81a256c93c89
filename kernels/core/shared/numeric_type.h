#pragma once

#include <cstdint>

namespace sabre {

/// Element types. `none` is the type of an absent operand, spelt `void`.
enum class NumericType : uint8_t {
  none,
  s4,
  u4,
  s8,
  u8,
  s32,
  fe4m3,
  fe5m2,
  f16,
  bf16,
  tf32,
  f32,
  f64,
  cf32,
  cf64,
};

enum class NumberKind : uint8_t { none, signed_integer, unsigned_integer, floating, complex };

struct NumericTraits {
  NumericType type;
  const char* name;         ///< In flags and results.
  const char* kernel_name;  ///< In kernel names and PTX.
  NumberKind kind;
  int bits;           ///< Of storage; both parts of a complex number.
  int exponent_bits;  ///< Of one part.
  int fraction_bits;  ///< Of one part, without the implicit one.
  NumericType part;   ///< The type of the real part.
};

/// In the order of the enumeration. Of two 4-bit elements in a byte, the first is the low half.
/// tf32 is stored as an f32 whose low 13 bits are zero.
constexpr NumericTraits numeric_types[] = {
    {NumericType::none, "void", "void", NumberKind::none, 0, 0, 0, NumericType::none},
    {NumericType::s4, "s4", "s4", NumberKind::signed_integer, 4, 0, 0, NumericType::s4},
    {NumericType::u4, "u4", "u4", NumberKind::unsigned_integer, 4, 0, 0, NumericType::u4},
    {NumericType::s8, "s8", "s8", NumberKind::signed_integer, 8, 0, 0, NumericType::s8},
    {NumericType::u8, "u8", "u8", NumberKind::unsigned_integer, 8, 0, 0, NumericType::u8},
    {NumericType::s32, "s32", "s32", NumberKind::signed_integer, 32, 0, 0, NumericType::s32},
    {NumericType::fe4m3, "fe4m3", "e4m3", NumberKind::floating, 8, 4, 3, NumericType::fe4m3},
    {NumericType::fe5m2, "fe5m2", "e5m2", NumberKind::floating, 8, 5, 2, NumericType::fe5m2},
    {NumericType::f16, "f16", "f16", NumberKind::floating, 16, 5, 10, NumericType::f16},
    {NumericType::bf16, "bf16", "bf16", NumberKind::floating, 16, 8, 7, NumericType::bf16},
    {NumericType::tf32, "tf32", "tf32", NumberKind::floating, 32, 8, 10, NumericType::tf32},
    {NumericType::f32, "f32", "f32", NumberKind::floating, 32, 8, 23, NumericType::f32},
    {NumericType::f64, "f64", "f64", NumberKind::floating, 64, 11, 52, NumericType::f64},
    {NumericType::cf32, "cf32", "cf32", NumberKind::complex, 64, 8, 23, NumericType::f32},
    {NumericType::cf64, "cf64", "cf64", NumberKind::complex, 128, 11, 52, NumericType::f64},
};

constexpr NumericTraits traits(NumericType type) { return numeric_types[static_cast<int>(type)]; }

constexpr const char* name(NumericType type) { return traits(type).name; }

constexpr int bits(NumericType type) { return traits(type).bits; }

constexpr bool is_integer(NumericType type) {
  return traits(type).kind == NumberKind::signed_integer ||
         traits(type).kind == NumberKind::unsigned_integer;
}

constexpr bool is_complex(NumericType type) { return traits(type).kind == NumberKind::complex; }

constexpr bool is_fp8(NumericType type) {
  return type == NumericType::fe4m3 || type == NumericType::fe5m2;
}

/// The elements in 16 bytes, the widest access of a GPU thread and the unit of TMA.
constexpr int full_alignment(NumericType type) {
  return type == NumericType::none ? 1 : 128 / bits(type);
}

}  // namespace sabre
