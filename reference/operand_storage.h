#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sabre/core/kernel.h"
#include "sabre/reference/distribution.h"
#include "sabre/reference/workbench.h"

namespace sabre {

namespace reference {
class StoredOperand;
}

/// The memory that kernels are timed on: copies of A, B, C and D to rotate through, and one
/// workspace. C is left out when beta is 0.
class OperandStorage {
 public:
  /// What the constructor allocates. Saturates rather than overflows.
  static int64_t bytes_needed(const Problem& problem, int copies);

  OperandStorage(Workbench& workbench, const Problem& problem, int copies);
  ~OperandStorage();

  /// Fills every copy of A, B and C, from `seed`, `seed + 1` and `seed + 2`. The host and the
  /// device make the same data.
  void fill(const Distribution& distribution, uint64_t seed, bool on_host = false);

  /// Grows the workspace to at least `bytes`. Growing moves it, so reserve for every plan before
  /// taking any operands.
  void reserve_workspace(size_t bytes);

  int copies() const { return copies_; }
  Operands operands(int copy) const;

 private:
  Workbench& workbench_;
  int copies_;
  std::vector<reference::StoredOperand> stored_;  ///< A, B, C and D.
  Buffer workspace_;
  size_t workspace_bytes_ = 0;
};

}  // namespace sabre
