// The templates in this folder are compiled once for each instruction set, with different flags.
// Every function takes the set as its `Isa` parameter, even where it does not use it: otherwise the
// linker could keep the AVX-512 copy of it for a processor that has only AVX2.
//
// An Isa has `Bits`, a vector type; `tile_vectors`, the height of the register tile; and
// `load_words` and `store_words`, which touch only the first 32-bit words of a vector's memory.
#pragma once

#include <cstdint>
#include <utility>

namespace sabre::cpu {

/// With `tile_vectors` sums in each column, six columns fill three quarters of the registers.
constexpr int tile_columns = 6;

constexpr int cache_line_bytes = 64;

template <class Isa, class T>
struct Simd {
  using Vector [[gnu::vector_size(sizeof(typename Isa::Bits))]] = T;

  static constexpr int64_t lanes = sizeof(Vector) / sizeof(T);
  static constexpr int64_t tile_rows = lanes * Isa::tile_vectors;

  static Vector load(const T* from) {
    Vector vector;
    __builtin_memcpy(&vector, from, sizeof vector);
    return vector;
  }

  static void store(T* to, Vector vector) { __builtin_memcpy(to, &vector, sizeof vector); }

  /// Loads no more than `count` elements; the other lanes are zero.
  static Vector load(const T* from, int64_t count) {
    if (count >= lanes) return load(from);
    return reinterpret_cast<Vector>(Isa::load_words(from, words(count)));
  }

  static void store(T* to, Vector vector, int64_t count) {
    if (count >= lanes) return store(to, vector);
    Isa::store_words(to, reinterpret_cast<typename Isa::Bits>(vector), words(count));
  }

  /// Transposes a square of vectors, by as many perfect shuffles as a lane's index has bits.
  [[gnu::always_inline]] static void transpose(Vector (&square)[lanes]) {
    constexpr auto indices = std::make_integer_sequence<int, lanes>();
#pragma GCC unroll 4
    for (int span = 1; span < lanes; span *= 2) {
      Vector next[lanes];
#pragma GCC unroll 8
      for (int i = 0; i < lanes / 2; ++i) {
        next[2 * i] = interleave<0>(square[i], square[i + lanes / 2], indices);
        next[2 * i + 1] = interleave<lanes / 2>(square[i], square[i + lanes / 2], indices);
      }
#pragma GCC unroll 16
      for (int i = 0; i < lanes; ++i) square[i] = next[i];
    }
  }

 private:
  static int words(int64_t count) { return static_cast<int>(count * sizeof(T) / sizeof(int32_t)); }

  /// Takes lanes from `even` and `odd` in turn, starting at lane `First` of each.
  template <int First, int... Lane>
  static Vector interleave(Vector even, Vector odd, std::integer_sequence<int, Lane...> /*all*/) {
    return Vector{(Lane % 2 == 0 ? even[First + Lane / 2] : odd[First + Lane / 2])...};
  }
};

}  // namespace sabre::cpu
