#pragma once

#include <cstdint>

namespace sabre {

/// The driver's CUtensorMap, declared here because device code cannot include cuda.h.
struct alignas(128) TensorMap {
  uint64_t opaque[16];
};

}  // namespace sabre
