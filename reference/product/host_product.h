#pragma once

#include "sabre/reference/shared/packed.h"

namespace sabre::reference {

/// For matrices in host memory. It uses every OpenMP thread.
void add_on_host(const Product& product);

}  // namespace sabre::reference
