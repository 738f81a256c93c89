#pragma once

#include "sabre/catalogue/family.h"

namespace sabre {

/// Kernels for channels-last convolutions that are depthwise or have small groups.
const KernelFamily& direct_family();

}  // namespace sabre
