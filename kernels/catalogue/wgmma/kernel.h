#pragma once

#include "sabre/catalogue/wgmma/design.h"
#include "sabre/core/kernel.h"

namespace sabre::wgmma {

KernelPointer make_kernel(const Design& design);

}  // namespace sabre::wgmma
