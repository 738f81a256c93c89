// A rough model of waves and tile efficiency. It only has to keep the fastest choice on a short
// list, which is then timed.
#pragma once

#include <cstdint>
#include <vector>

#include "sabre/core/device.h"
#include "sabre/core/gemm_problem.h"
#include "sabre/device/multistage/config.h"

namespace sabre::multistage {

/// Of every batch. Saturates rather than overflows.
int64_t count_tiles(const GemmProblem& problem, Shape tile);

struct Split {
  int slices = 1;
  double cycles = 0;
};

/// The numbers of slices of k that are worth timing, most promising first. There is at least one.
std::vector<Split> likely_splits(const Config& config, const GemmProblem& problem,
                                 const Target& target);

}  // namespace sabre::multistage
