#pragma once

#include <cstddef>
#include <cstdint>

#include "sabre/core/device.h"
#include "sabre/core/problem.h"
#include "sabre/reference/shared/checks.h"

namespace sabre::reference {

/// On each side of every operand and workspace.
constexpr int64_t guard_bytes = 4096;

/// A NaN in every floating-point type.
constexpr uint8_t nan_poison = 0xff;

/// Copies of one operand on a device, between guards. In the pointer-array kinds each copy has a
/// table that lists its matrices in a shuffled order. A void operand takes no memory.
class StoredOperand {
 public:
  static int64_t bytes_needed(const Matrix& matrix, ProblemKind kind, int copies);

  /// `seed` orders the tables.
  StoredOperand(Device& device, const Matrix& matrix, ProblemKind kind, int copies, uint64_t seed);

  bool is_void() const { return !memory_; }

  /// What a kernel is given: the data, its table, or null.
  void* argument(int copy = 0) const;
  std::byte* data(int copy = 0) const;
  int64_t data_bytes() const { return matrix_.bytes(); }

  /// The first copy, with its batches in the order of memory.
  View memory_view() const;
  /// The first copy, with its batches in the order that a kernel sees.
  View view() const;

  /// Sets every byte of the data, the padding and the guards.
  void poison(uint8_t pattern) const;
  /// Whether any bits between the first element and the last belong to none.
  bool has_padding() const;
  /// Over the first copy's guards, and over its data too if that has padding.
  FindStrays find_strays(uint8_t pattern) const;
  /// Of everything, guards and tables included.
  Checksum checksum() const;

 private:
  void** table(int copy) const;
  void upload_tables(uint64_t seed) const;

  Device* device_;
  Matrix matrix_;
  ProblemKind kind_;
  int copies_;
  Buffer memory_;  ///< A guard, each copy followed by a guard, then the tables.
};

}  // namespace sabre::reference
