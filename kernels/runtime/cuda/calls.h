#pragma once

#include <memory>
#include <string_view>
#include <type_traits>

#include <cuda_runtime_api.h>

namespace sabre {

/// Throws DeviceError unless the call succeeded. `action` completes "cannot ...".
void check(cudaError_t status, std::string_view action);

/// Owns a CUDA handle. A failure to release it is ignored: it follows a fault already reported.
template <class Handle, cudaError_t (*Release)(Handle)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>,
                              std::integral_constant<decltype(Release), Release>>;

}  // namespace sabre
