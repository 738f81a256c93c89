#pragma once

#include "sabre/catalogue/family.h"

namespace sabre {

/// Tensor-core kernels for sm_80 and later, built on `mma.sync` and `cp.async`.
const KernelFamily& mma_family();

}  // namespace sabre
