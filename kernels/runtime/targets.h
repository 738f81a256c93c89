#pragma once

#include "sabre/core/device.h"

namespace sabre {

/// A typical GPU of a compute capability, for listing and compiling kernels without one.
/// Throws InputError for a capability that has no kernels.
Target made_up_target(int compute_capability);

}  // namespace sabre
