#pragma once

#include <cstdint>

#include "sabre/core/kernel.h"
#include "sabre/reference/jobs.h"
#include "sabre/reference/memory/stored_operand.h"

namespace sabre::reference {

/// What a kernel may write while it is verified: D and a workspace, each between guards.
class OutputMemory {
 public:
  OutputMemory(Workbench& workbench, const Problem& problem, uint64_t seed);

  /// Makes room for a plan, and poisons everything.
  void prepare(const Plan& plan, uint8_t poison);

  const StoredOperand& d() const { return d_; }
  void* workspace() const { return workspace_.get() + guard_bytes; }

  /// Places in a ledger.
  struct Strays {
    size_t round_d = 0;
    size_t round_workspace = 0;
  };

  /// Looks for writes to any byte but the elements of D and the workspace. D is lost.
  Strays find_strays(Ledger& ledger) const;

 private:
  Workbench& workbench_;
  StoredOperand d_;
  Buffer workspace_;
  int64_t workspace_capacity_ = 0;
  int64_t workspace_bytes_ = 0;
  uint8_t poison_ = 0;
};

}  // namespace sabre::reference
