#pragma once

#include "sabre/catalogue/family.h"

namespace sabre {

/// Kernels for batches of matrices of up to 32 a side, several to a block.
const KernelFamily& tiny_family();

}  // namespace sabre
