#pragma once

#include "sabre/catalogue/family.h"

namespace sabre {

/// The kernels of a CPU target: one for each valid signature and each instruction set that this
/// processor has. The curated one uses the widest set.
const KernelFamily& cpu_family();

}  // namespace sabre
