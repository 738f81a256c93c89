#include "sabre/runtime/cuda/calls.h"

#include <fmt/core.h>

#include "sabre/core/error.h"

namespace sabre {

void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears an error that the device survives, lest a later call report it.
  throw DeviceError(fmt::format("cannot {}: {} ({})", action, cudaGetErrorString(status),
                                cudaGetErrorName(status)));
}

}  // namespace sabre
