#pragma once

#include "sabre/catalogue/family.h"

namespace sabre {

/// Hopper's TMA and wgmma kernels, under upstream's 3.x names.
const KernelFamily& wgmma_family();

}  // namespace sabre
