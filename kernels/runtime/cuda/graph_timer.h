#pragma once

#include <memory>

#include "sabre/core/gpu.h"
#include "sabre/runtime/timer.h"

namespace sabre {

/// Records work as a CUDA graph whose first and last kernels read the GPU's timer. Events round
/// the graph would also count its launch, and any time for which the GPU waited for the host.
std::unique_ptr<Timer> make_graph_timer(Gpu& gpu);

/// The source of those two kernels.
KernelSource stopwatch_source();

}  // namespace sabre
