#pragma once

#include "sabre/core/kernel.h"

namespace sabre::tiny {

/// `tile` is in the problem's axes. Null if no kernel has that tile and alignment.
KernelPointer make_kernel(const Signature& signature, Shape tile, int alignment);

}  // namespace sabre::tiny
