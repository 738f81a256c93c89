#pragma once

#include <memory>

#include "sabre/reference/product/multiplier.h"

namespace sabre::reference {

/// cuBLAS's DGEMM, on the device's stream.
std::unique_ptr<Multiplier> make_cublas_multiplier(Device& device);

}  // namespace sabre::reference
