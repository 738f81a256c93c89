#pragma once

#include <cstdint>

namespace sabre {

enum class DistributionKind : uint8_t {
  full_range,  ///< Uniform reals in [-1, 1]; integer types take their whole range.
  uniform,
  gaussian,
  sequential,  ///< start + delta * position in memory.
  identity,
};

}  // namespace sabre
