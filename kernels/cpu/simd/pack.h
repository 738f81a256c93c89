// Copies blocks into the order in which the micro-kernel reads them.
#pragma once

#include "sabre/cpu/simd/instruction_set.h"
#include "sabre/cpu/simd/vector.h"

namespace sabre::cpu {

template <class Isa, class T>
class Packing {
  using S = Simd<Isa, T>;

 public:
  static Panels<T> pack_a(const View<T>& a, int64_t rows, int64_t depth, T* panels) {
    if (a.row_step == 1) {
      copy_a(a, rows, depth, panels);
    } else {
      transpose_a(a, rows, depth, panels);
    }
    return {{panels, 1, S::tile_rows}, S::tile_rows * depth};
  }

  static Panels<T> pack_b(const View<T>& b, int64_t columns, int64_t depth, T* panels) {
    // Several lines at a time, because a store to each panel in turn would thrash one cache set.
    for (int64_t k = 0; k < depth; k += lines_ahead) {
      const int64_t lines = depth - k < lines_ahead ? depth - k : lines_ahead;
      const T* from = b.data + k * b.k_step;
      for (int64_t j = 0; j < columns; j += tile_columns) {
        copy_b(from + j, b.k_step, columns - j, lines, panels + j * depth + k * tile_columns);
      }
    }
    return {{panels, 1, tile_columns}, tile_columns * depth};
  }

 private:
  /// The lines of a block are too short and too far apart for the hardware to prefetch.
  static constexpr int64_t lines_ahead = 8;

  [[gnu::always_inline]] static void prefetch(const T* line, int64_t length) {
    for (int64_t i = 0; i < length; i += cache_line_bytes / sizeof(T)) __builtin_prefetch(line + i);
  }

  /// Where a row of A starts in its panel.
  static T* packed_row(T* panels, int64_t row, int64_t depth) {
    return panels + row / S::tile_rows * S::tile_rows * depth + row % S::tile_rows;
  }

  static void copy_b(const T* from, int64_t k_step, int64_t columns, int64_t lines, T* to) {
    for (int64_t k = 0; k < lines; ++k, from += k_step, to += tile_columns) {
      __builtin_prefetch(from + lines_ahead * k_step);
      if (columns >= tile_columns) {
        __builtin_memcpy(to, from, tile_columns * sizeof(T));
      } else {
        for (int64_t j = 0; j < columns; ++j) to[j] = from[j];
      }
    }
  }

  static void copy_a(View<T> a, int64_t rows, int64_t depth, T* panels) {
    for (int64_t k = 0; k < depth; ++k) {
      const T* from = a.data + k * a.k_step;
      prefetch(from + lines_ahead * a.k_step, rows);
      for (int64_t row = 0; row < rows; row += S::lanes) {
        T* to = packed_row(panels, row, depth) + k * S::tile_rows;
        S::store(to, S::load(from + row, rows - row));
      }
    }
  }

  static void transpose_a(View<T> a, int64_t rows, int64_t depth, T* panels) {
    for (int64_t row = 0; row < rows; row += S::lanes) {
      const T* from = a.data + row * a.row_step;
      T* to = packed_row(panels, row, depth);
      int64_t k = 0;
      for (; row + S::lanes <= rows && k + S::lanes <= depth; k += S::lanes) {
        transpose_square(from + k, a.row_step, S::lanes, S::lanes, to + k * S::tile_rows);
      }
      for (; k < depth; k += S::lanes) {
        transpose_square(from + k, a.row_step, rows - row, depth - k, to + k * S::tile_rows);
      }
    }
  }

  /// Inlined, so that its tests of the extents vanish for a whole square.
  [[gnu::always_inline]] static void transpose_square(const T* from, int64_t row_step, int64_t rows,
                                                      int64_t depth, T* to) {
    typename S::Vector square[S::lanes] = {};
#pragma GCC unroll 16
    for (int i = 0; i < S::lanes; ++i) {
      if (i < rows) square[i] = S::load(from + i * row_step, depth);
    }
    S::transpose(square);
#pragma GCC unroll 16
    for (int k = 0; k < S::lanes; ++k) {
      if (k < depth) S::store(to + k * S::tile_rows, square[k]);
    }
  }
};

}  // namespace sabre::cpu
