#pragma once

#include <cstdint>

namespace sabre {

enum class Provider : uint8_t { cutlass, cublas, cudnn, blas };

}  // namespace sabre
