#pragma once

#include "sabre/core/gpu.h"

namespace sabre {

/// Throws DeviceError, naming the shape, when the driver rejects it.
TensorMap encode_tensor_map(const TensorMapShape& shape);

}  // namespace sabre
