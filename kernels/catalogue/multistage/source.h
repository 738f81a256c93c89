#pragma once

#include "sabre/core/kernel_source.h"
#include "sabre/device/multistage/config.h"

namespace sabre::multistage {

/// The kernel, held to as few registers as let `resident_blocks` share a multiprocessor. It
/// serves either one slice of k or, if `split`, several.
KernelSource kernel_source(const Config& config, int resident_blocks, bool split);

}  // namespace sabre::multistage
