#pragma once

#include <string>

#include "sabre/catalogue/wgmma/design.h"

namespace sabre::wgmma {

/// The name in upstream's 3.x grammar.
std::string kernel_name(const Design& design);

}  // namespace sabre::wgmma
