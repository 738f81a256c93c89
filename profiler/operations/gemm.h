#pragma once

#include "sabre/profiler/operations/operation.h"

namespace sabre {

const Operation& gemm_operation();

}  // namespace sabre
