#pragma once

#include "sabre/profiler/operations/operation.h"

namespace sabre {

const Operation& conv2d_operation();
const Operation& conv3d_operation();

}  // namespace sabre
