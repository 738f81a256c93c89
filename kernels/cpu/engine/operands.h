// What an operation gives the engine: a loader for each input and a store for the output. The
// engine sees only a batch of real products, whatever the types, layouts or structure behind them.
#pragma once

#include <cstdint>
#include <optional>

#include "sabre/cpu/simd/instruction_set.h"

namespace sabre::cpu {

/// A rectangle of one matrix of a batch. The engine cuts only at even rows of A and even k, so the
/// two parts of a complex number stay together.
struct Block {
  int64_t batch = 0;
  int64_t row = 0;
  int64_t column = 0;
  int64_t rows = 0;
  int64_t columns = 0;
};

/// Supplies A, or B transposed: the columns of a block run along k. Threads call it at once.
template <class T>
class Loader {
 public:
  virtual ~Loader() = default;

  /// The block where it already lies, or written to `scratch`, which has room for just the block.
  virtual View<T> load(const Block& block, T* scratch) const = 0;
};

/// Takes the sums. Threads call it at once, for blocks that do not overlap.
template <class T>
class Store {
 public:
  virtual ~Store() = default;

  /// How the micro-kernel can write a block itself, if it can.
  virtual std::optional<Update<T>> in_place(const Block& block) const = 0;
  /// Otherwise, receives the finished sums of the block, column-major.
  virtual void store(const Block& block, const T* sums, int64_t ld) const = 0;
};

}  // namespace sabre::cpu
