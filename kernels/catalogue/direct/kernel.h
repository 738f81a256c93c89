#pragma once

#include "sabre/core/kernel.h"
#include "sabre/device/direct/config.h"

namespace sabre::direct {

/// Null if no kernel has that tiling. The filter's extents, its strides and the size of a group are
/// no part of a kernel's name: it is compiled for those of each problem.
KernelPointer make_kernel(const Signature& signature, const Target& target, const Tiling& tiling);

}  // namespace sabre::direct
