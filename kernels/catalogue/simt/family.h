#pragma once

#include "sabre/catalogue/family.h"

namespace sabre {

/// Kernels without tensor cores for sm_80 and later: f16, f32, f64 and the complex types.
const KernelFamily& simt_family();

}  // namespace sabre
