// The inner loops of the CPU kernels, as tables of functions. Each instruction set has a table,
// compiled from the same templates.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "sabre/core/shared/numeric_type.h"

namespace sabre::cpu {

/// Integers are summed unsigned, because the sums must wrap round.
using Integer = uint32_t;

/// A block of A, or of B transposed: element (row, k) is at `row * row_step + k * k_step`.
/// One of the two steps is 1.
template <class T>
struct View {
  const T* data;
  int64_t row_step;
  int64_t k_step;
};

/// A block cut into panels, each with the rows of one register tile. `first` is the first panel.
template <class T>
struct Panels {
  View<T> first;
  int64_t panel_step;

  [[gnu::always_inline]] View<T> panel(int64_t index) const {
    return {first.data + index * panel_step, first.row_step, first.k_step};
  }
};

/// out = alpha * product + beta * in, on column-major blocks. `in` is not read when beta is 0.
template <class T>
struct Update {
  T alpha = 1;
  T beta = 0;
  const T* in = nullptr;
  int64_t in_ld = 0;
  T* out = nullptr;
  int64_t out_ld = 0;
};

/// A's rows must be consecutive, and readable up to a whole vector. B may have any steps.
template <class T>
struct Multiplication {
  Panels<T> a;
  Panels<T> b;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t depth = 0;
  Update<T> update;
};

/// Runs of consecutive elements of an operand, and where each one lies in a buffer.
struct Runs {
  NumericType element = NumericType::none;
  int64_t offset = 0;  ///< Of the first run, in elements.
  int64_t length = 0;
  int64_t count = 0;
  int64_t stride = 0;
  int64_t buffer_stride = 0;
};

/// The loops that compute in T.
template <class T>
struct Routines {
  int lanes;      ///< Of a vector.
  int tile_rows;  ///< The register tile: whole vectors down each of its columns.
  int tile_columns;

  /// Copies a block of A into panels whose rows are consecutive and padded to whole vectors.
  Panels<T> (*pack_a)(const View<T>& a, int64_t rows, int64_t depth, T* panels);
  /// Copies a block of B, whose columns must be consecutive, into panels.
  Panels<T> (*pack_b)(const View<T>& b, int64_t columns, int64_t depth, T* panels);
  void (*multiply)(const Multiplication<T>& block);
  /// sums[i] += x[i] * y[i].
  void (*multiply_each)(const T* x, const T* y, int64_t count, T* sums);

  /// Converts elements to T. Reading as tf32 rounds an f32 to it.
  void (*widen)(const void* from, const Runs& runs, T* buffer);
  /// Converts T to elements, as `epilogue_type` says. Threads may share a byte of 4-bit elements.
  void (*narrow)(const T* buffer, const Runs& runs, void* to);
};

struct InstructionSet {
  const char* name;
  std::tuple<Routines<float>, Routines<double>, Routines<Integer>> tables;

  template <class T>
  const Routines<T>& routines() const {
    return std::get<Routines<T>>(tables);
  }
};

extern const InstructionSet avx512;
extern const InstructionSet avx2;
extern const InstructionSet portable;

/// The sets that this processor can run, widest first.
std::vector<const InstructionSet*> available_instruction_sets();

}  // namespace sabre::cpu
