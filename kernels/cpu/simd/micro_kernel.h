// The multiplication itself: a tile of sums held in registers, swept over a block.
#pragma once

#include "sabre/cpu/simd/instruction_set.h"
#include "sabre/cpu/simd/vector.h"

namespace sabre::cpu {

/// A shorter sum ends before a prefetch of its outputs would.
constexpr int64_t prefetch_depth = 96;

/// One tile's share of fetching B's next panel into the L2 cache, without which the first tile of
/// each panel would wait for memory. Packed or not, a panel is `tile_columns` runs of `depth`.
template <class Isa, class T>
class Lookahead {
 public:
  Lookahead(const View<T>& next, int64_t depth, int64_t tile)
      : stride_(next.k_step == 1 ? next.row_step : depth),
        first_(next.data + tile * runs % tile_columns * stride_) {}

  [[gnu::always_inline]] void prefetch(int64_t k) const {
    for (int run = 0; run < runs; ++run) __builtin_prefetch(first_ + run * stride_ + k, 0, 2);
  }

 private:
  static constexpr int runs = Isa::tile_vectors / 2;

  int64_t stride_;
  const T* first_;
};

/// The sums of `Vectors` vectors of rows by `Columns` columns. Every loop over them is unrolled,
/// so that they stay in registers.
template <class Isa, class T, int Vectors, int Columns>
class RegisterTile {
  using S = Simd<Isa, T>;
  using Vector = typename S::Vector;

 public:
  /// Fetches the outputs while the sums are computed.
  [[gnu::always_inline]] void prefetch(const Update<T>& update, int64_t row, int64_t column) const {
    const T* out = update.out + column * update.out_ld + row;
#pragma GCC unroll 1
    for (int j = 0; j < Columns; ++j, out += update.out_ld) {
      for (int i = 0; i < Vectors; ++i) __builtin_prefetch(out + i * S::lanes, 1);
    }
  }

  [[gnu::always_inline]] void accumulate(const View<T>& a, const View<T>& b, int64_t depth,
                                         const Lookahead<Isa, T>& lookahead) {
    for (int64_t k = 0; k < depth; ++k) {
      lookahead.prefetch(k);
      Vector a_column[Vectors];
#pragma GCC unroll 8
      for (int i = 0; i < Vectors; ++i) a_column[i] = S::load(a.data + k * a.k_step + i * S::lanes);
#pragma GCC unroll 8
      for (int j = 0; j < Columns; ++j) {
        const T b_element = b.data[k * b.k_step + j * b.row_step];
#pragma GCC unroll 8
        for (int i = 0; i < Vectors; ++i) sums_[j][i] += a_column[i] * b_element;
      }
    }
  }

  /// Writes the tile at (row, column) of a block. Its last vector has `last_lanes` rows.
  [[gnu::always_inline]] void store(const Update<T>& update, int64_t row, int64_t column,
                                    int64_t last_lanes) {
    const T alpha = update.alpha;
    const T beta = update.beta;
    if (beta == 0) {
      for_each_sum([&](Vector& sum, int /*i*/, int /*j*/) { sum *= alpha; });
    } else {
      const T* in = update.in + column * update.in_ld + row;
      for_each_sum([&, ld = update.in_ld](Vector& sum, int i, int j) {
        sum = alpha * sum + beta * S::load(in + j * ld + i * S::lanes, lanes_of(i, last_lanes));
      });
    }
    T* out = update.out + column * update.out_ld + row;
    for_each_sum([&, ld = update.out_ld](Vector& sum, int i, int j) {
      S::store(out + j * ld + i * S::lanes, sum, lanes_of(i, last_lanes));
    });
  }

 private:
  static int64_t lanes_of(int vector, int64_t last_lanes) {
    return vector + 1 < Vectors ? S::lanes : last_lanes;
  }

  template <class Visit>
  [[gnu::always_inline]] void for_each_sum(Visit visit) {
#pragma GCC unroll 8
    for (int j = 0; j < Columns; ++j) {
#pragma GCC unroll 8
      for (int i = 0; i < Vectors; ++i) visit(sums_[j][i], i, j);
    }
  }

  Vector sums_[Columns][Vectors] = {};
};

/// Computes `Columns` columns of a block, from `row` down, with tiles of `Vectors` vectors for as
/// long as they are needed, and then with a lower one.
template <class Isa, class T, int Columns, int Vectors = Isa::tile_vectors>
void multiply_columns(const Multiplication<T>& block, int64_t row, int64_t column) {
  using S = Simd<Isa, T>;
  constexpr int64_t rows_above_last = (Vectors - 1) * S::lanes;
  const View<T> b = block.b.panel(column / tile_columns);
  const View<T> next_b = block.b.panel(column / tile_columns + 1);
  for (; block.rows - row > rows_above_last; row += S::tile_rows) {
    RegisterTile<Isa, T, Vectors, Columns> tile;
    if (block.depth >= prefetch_depth) tile.prefetch(block.update, row, column);
    const int64_t index = row / S::tile_rows;
    tile.accumulate(block.a.panel(index), b, block.depth, {next_b, block.depth, index});
    tile.store(block.update, row, column, block.rows - row - rows_above_last);
  }
  if constexpr (Vectors > 1) {
    if (row < block.rows) multiply_columns<Isa, T, Columns, Vectors - 1>(block, row, column);
  }
}

/// Computes a block from `column` on, with tiles of `Columns` columns and then a narrower one.
template <class Isa, class T, int Columns>
void multiply_from(const Multiplication<T>& block, int64_t column) {
  for (; column + Columns <= block.columns; column += Columns) {
    multiply_columns<Isa, T, Columns>(block, 0, column);
  }
  if constexpr (Columns > 1) multiply_from<Isa, T, Columns - 1>(block, column);
}

template <class Isa, class T>
void multiply(const Multiplication<T>& block) {
  multiply_from<Isa, T, tile_columns>(block, 0);
}

template <class Isa, class T>
void multiply_each(const T* x, const T* y, int64_t count, T* sums) {
  using S = Simd<Isa, T>;
  for (int64_t i = 0; i < count; i += S::lanes) {
    const int64_t rest = count - i;
    S::store(sums + i, S::load(sums + i, rest) + S::load(x + i, rest) * S::load(y + i, rest), rest);
  }
}

}  // namespace sabre::cpu
