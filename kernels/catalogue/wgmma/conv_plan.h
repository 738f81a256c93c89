#pragma once

#include <memory>
#include <vector>

#include "sabre/catalogue/wgmma/job.h"
#include "sabre/core/gpu.h"

namespace sabre::wgmma {

std::vector<KernelSource> conv_sources(const Job& job);

std::unique_ptr<Plan> make_conv_plan(const Job& job, Gpu& gpu);

}  // namespace sabre::wgmma
