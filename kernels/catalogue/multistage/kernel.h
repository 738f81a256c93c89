#pragma once

#include "sabre/core/kernel.h"
#include "sabre/device/multistage/config.h"

namespace sabre::multistage {

/// The configuration must be one that `can_build` for the target.
KernelPointer make_kernel(const Config& config, const Target& target);

}  // namespace sabre::multistage
