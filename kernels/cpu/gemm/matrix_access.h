// Reads and writes blocks of a dense operand, in any layout, through buffers of the compute type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "sabre/core/matrix.h"
#include "sabre/cpu/engine/operands.h"

namespace sabre::cpu {

/// Whether neighbours in memory are neighbours in a row.
constexpr bool runs_along_rows(Layout layout) {
  return traits(layout).column_major == is_interleaved(layout);
}

/// Whether elements of a type, or their parts, can be used as T without conversion.
template <class T>
constexpr bool is_stored_as(NumericType element) {
  using enum NumericType;
  if (std::is_integral_v<T>) return element == s32;
  return traits(element).part == (std::is_same_v<T, float> ? f32 : f64);
}

/// Where a buffer holds a block: element (row, column) has its real part at `at(row, column)`,
/// and its imaginary part, if any, `imag` further on.
struct BufferLayout {
  int64_t row_step = 0;
  int64_t column_step = 0;
  int64_t imag = 0;

  int64_t at(int64_t row, int64_t column) const { return row * row_step + column * column_step; }
};

/// The most elements in a piece: few enough for the stack and the L1 cache.
constexpr int64_t piece_elements = 1024;

/// The order of an operand's blocks in buffers.
class BlockOrder {
 public:
  BlockOrder(bool along_rows, NumericType element)
      : along_rows_(along_rows), parts_(is_complex(element) ? 2 : 1) {}

  bool along_rows() const { return along_rows_; }
  /// Numbers in an element: 2 for cf32 and cf64.
  int64_t parts() const { return parts_; }

  /// Buffers keep the matrix's own order, so that conversions run along memory.
  BufferLayout buffer_layout(const Block& block) const {
    const int64_t imag = parts_ == 2 ? 1 : block.rows * block.columns;
    if (along_rows_) return {parts_ * block.columns, parts_, imag};
    return {parts_, parts_ * block.rows, imag};
  }

  /// Cuts a block into pieces of at most `piece_elements`, as long as can be along memory.
  template <class Visit>
  void for_each_piece(const Block& block, Visit visit) const {
    const int64_t length = std::min(along_rows_ ? block.columns : block.rows, piece_elements);
    const int64_t rows = along_rows_ ? piece_elements / length : length;
    const int64_t columns = along_rows_ ? length : piece_elements / length;
    for (int64_t j = 0; j < block.columns; j += columns) {
      for (int64_t i = 0; i < block.rows; i += rows) {
        visit(Block{block.batch, block.row + i, block.column + j, std::min(rows, block.rows - i),
                    std::min(columns, block.columns - j)});
      }
    }
  }

  /// Calls `visit(row, column)` for each element of a block, in the order of memory.
  template <class Visit>
  void for_each_element(const Block& block, Visit visit) const {
    if (along_rows_) {
      for (int64_t i = 0; i < block.rows; ++i) {
        for (int64_t j = 0; j < block.columns; ++j) visit(i, j);
      }
    } else {
      for (int64_t j = 0; j < block.columns; ++j) {
        for (int64_t i = 0; i < block.rows; ++i) visit(i, j);
      }
    }
  }

 private:
  bool along_rows_;
  int64_t parts_;
};

class MatrixAccess : public BlockOrder {
 public:
  /// With `pointer_array`, `memory` is a table of pointers.
  MatrixAccess(const Matrix& matrix, const void* memory, bool pointer_array)
      : BlockOrder(runs_along_rows(matrix.format.layout), matrix.format.element),
        matrix_(matrix),
        memory_(memory),
        pointer_array_(pointer_array),
        interleave_(traits(matrix.format.layout).interleave),
        part_(traits(matrix.format.element).part) {}

  const Matrix& matrix() const { return matrix_; }

  /// The first element of a block, in a row or column matrix of T or of pairs of T.
  template <class T>
  T* address(const Block& block) const {
    const Plane plane = locate(block.batch, 0);
    const int64_t within = along_rows() ? block.row * matrix_.ld + block.column
                                        : block.column * matrix_.ld + block.row;
    return static_cast<T*>(plane.memory) + parts() * (plane.offset + within);
  }

  template <class T>
  void read(const Routines<T>& routines, const Block& block, T* buffer) const {
    for_each_runs(block, [&](const void* memory, const Runs& runs, int64_t position) {
      routines.widen(memory, runs, buffer + position);
    });
  }

  template <class T>
  void write(const Routines<T>& routines, const Block& block, const T* buffer) const {
    for_each_runs(block, [&](void* memory, const Runs& runs, int64_t position) {
      routines.narrow(buffer + position, runs, memory);
    });
  }

 private:
  /// A plane of 4-bit elements may start inside a byte, so its offset is kept apart.
  struct Plane {
    void* memory;
    int64_t offset;
  };

  Plane locate(int64_t batch, int plane) const {
    if (pointer_array_)
      return {static_cast<void* const*>(memory_)[plane * matrix_.batches + batch], 0};
    return {const_cast<void*>(memory_), batch * matrix_.batch_stride + plane * matrix_.imag_stride};
  }

  /// Calls `visit(memory, runs, position in the buffer)` for each plane and interleaved group.
  template <class Visit>
  void for_each_runs(const Block& block, Visit visit) const {
    const int64_t first = along_rows() ? block.column : block.row;
    const int64_t length = along_rows() ? block.columns : block.rows;
    const int64_t line = along_rows() ? block.row : block.column;
    const int64_t lines = along_rows() ? block.rows : block.columns;
    const bool grouped = interleave_ > 1;
    const int64_t stride = grouped ? interleave_ : matrix_.ld;
    for (int index = 0; index < matrix_.planes; ++index) {
      const Plane plane = locate(block.batch, index);
      for (int64_t done = 0; done < length;) {
        int64_t start = first + done;
        int64_t run = length - done;
        if (grouped) {
          run = std::min(run, interleave_ - start % interleave_);
          start = start / interleave_ * matrix_.ld + start % interleave_;
        }
        const Runs runs{.element = part_,
                        .offset = parts() * (plane.offset + line * stride + start),
                        .length = parts() * run,
                        .count = lines,
                        .stride = parts() * stride,
                        .buffer_stride = parts() * length};
        visit(plane.memory, runs, index * lines * length + done);
        done += run;
      }
    }
  }

  const Matrix& matrix_;
  const void* memory_;
  bool pointer_array_;
  int64_t interleave_;
  NumericType part_;
};

}  // namespace sabre::cpu
