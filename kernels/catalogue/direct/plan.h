#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sabre/catalogue/direct/design.h"
#include "sabre/core/gpu.h"
#include "sabre/core/kernel.h"

namespace sabre::direct {

/// The source of each launch, in order.
std::vector<KernelSource> design_sources(const std::string& name, const Design& design,
                                         const Target& target);

std::unique_ptr<Plan> make_plan(Gpu& gpu, const std::vector<KernelSource>& sources,
                                const Design& design, const Problem& problem, const Tuning& tuning);

}  // namespace sabre::direct
