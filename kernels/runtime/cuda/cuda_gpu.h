#pragma once

#include <memory>

#include "sabre/runtime/gpus.h"

namespace sabre {

/// Its buffers must be released before it is.
std::unique_ptr<OpenGpu> make_cuda_gpu(GpuInfo info);

}  // namespace sabre
