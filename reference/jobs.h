// Runs the jobs of shared/ on the host or on a GPU.
#pragma once

#include <cstdint>
#include <vector>

#include "sabre/reference/shared/walk.h"
#include "sabre/reference/workbench.h"

namespace sabre::reference {

/// A walk with at most `max_blocks` blocks.
Walk plan_walk(const Extent& extent, int64_t max_blocks);

/// For a job on host memory.
template <class Job>
Tally run_on_host(const Job& job);

/// Enqueues a job on the memory of the workbench's device.
template <class Job>
void run(Workbench& workbench, const Job& job);

/// Runs jobs that tally, and fetches all their results in one download.
class Ledger {
 public:
  static int64_t bytes_needed(int64_t capacity, const Target& target);

  Ledger(Workbench& workbench, int64_t capacity);

  /// Returns the place of the job's tally in what the next `collect` returns.
  template <class Job>
  size_t add(const Job& job);

  std::vector<Tally> collect();
  void clear() { count_ = 0; }

 private:
  Tally* tallies() const { return reinterpret_cast<Tally*>(memory_.get()); }

  Workbench& workbench_;
  int64_t capacity_;
  Buffer memory_;  ///< A tally for each job, then one for each block of the running job.
  size_t count_ = 0;
};

}  // namespace sabre::reference
