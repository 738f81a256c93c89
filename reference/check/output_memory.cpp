#include "sabre/reference/check/output_memory.h"

#include "sabre/reference/shared/fills.h"

namespace sabre::reference {

OutputMemory::OutputMemory(Workbench& workbench, const Problem& problem, uint64_t seed)
    : workbench_(workbench), d_(workbench.device(), problem.d(), problem.signature.kind, 1, seed) {}

void OutputMemory::prepare(const Plan& plan, uint8_t poison) {
  Device& device = workbench_.device();
  workspace_bytes_ = static_cast<int64_t>(plan.workspace_bytes());
  const int64_t guarded = workspace_bytes_ + 2 * guard_bytes;
  if (guarded > workspace_capacity_) {
    workspace_ = device.allocate(guarded);
    workspace_capacity_ = guarded;
  }
  poison_ = poison;
  device.set_bytes(workspace_.get(), poison, guarded);
  d_.poison(poison);
}

OutputMemory::Strays OutputMemory::find_strays(Ledger& ledger) const {
  if (d_.has_padding()) run(workbench_, Erase{d_.memory_view(), poison_});
  const FindStrays round_workspace{.origin = static_cast<const uint8_t*>(workspace()),
                                   .begin = -guard_bytes,
                                   .end = workspace_bytes_ + guard_bytes,
                                   .skipped = workspace_bytes_,
                                   .poison = poison_};
  return {ledger.add(d_.find_strays(poison_)), ledger.add(round_workspace)};
}

}  // namespace sabre::reference
