#pragma once

#include <memory>
#include <vector>

#include "sabre/catalogue/wgmma/design.h"
#include "sabre/catalogue/wgmma/scheduling.h"
#include "sabre/core/gpu.h"
#include "sabre/core/kernel.h"

namespace sabre::wgmma {

/// A design bound to a problem and its knobs, which are turned to the kernel's axes.
struct Job {
  Job(const Design& chosen, const GemmProblem& given_problem, const Tuning& given_tuning);

  bool needs_reduction() const { return config.split_tiles && !config.adds_parts; }

  Design design;
  GemmProblem problem;
  Tuning tuning;
  Config config;  ///< With the code that this problem needs.
};

WorkSchedule make_schedule(const Job& job, const TileGrid& grid, int workers);

std::vector<KernelSource> sources(const Job& job);

std::unique_ptr<Plan> make_plan(const Job& job, Gpu& gpu);

}  // namespace sabre::wgmma
