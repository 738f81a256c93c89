#pragma once

#include <cstdint>

namespace sabre {

/// A pointer into shared memory, as PTX takes it.
__forceinline__ uint32_t shared_address(const void* pointer) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

}  // namespace sabre
