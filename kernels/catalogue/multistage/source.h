#pragma once

#include "sabre/core/kernel_source.h"
#include "sabre/device/multistage/config.h"

namespace sabre::multistage {

/// The kernel, held to as few registers as let `resident_blocks` share a multiprocessor.
KernelSource kernel_source(const Config& config, int resident_blocks);

}  // namespace sabre::multistage
