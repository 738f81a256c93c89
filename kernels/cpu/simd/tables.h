#pragma once

#include "sabre/cpu/simd/convert.h"
#include "sabre/cpu/simd/instruction_set.h"
#include "sabre/cpu/simd/micro_kernel.h"
#include "sabre/cpu/simd/pack.h"

namespace sabre::cpu {

template <class Isa, class T>
constexpr Routines<T> make_routines() {
  return {.lanes = Simd<Isa, T>::lanes,
          .tile_rows = Simd<Isa, T>::tile_rows,
          .tile_columns = tile_columns,
          .pack_a = Packing<Isa, T>::pack_a,
          .pack_b = Packing<Isa, T>::pack_b,
          .multiply = multiply<Isa, T>,
          .multiply_each = multiply_each<Isa, T>,
          .widen = Conversion<Isa, T>::widen,
          .narrow = Conversion<Isa, T>::narrow};
}

/// Use it with `constinit`: no code of a set may run before the processor is known to have it.
template <class Isa>
constexpr InstructionSet make_instruction_set(const char* name) {
  return {
      name,
      {make_routines<Isa, float>(), make_routines<Isa, double>(), make_routines<Isa, Integer>()}};
}

}  // namespace sabre::cpu
