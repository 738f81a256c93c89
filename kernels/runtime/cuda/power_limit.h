#pragma once

#include <optional>

namespace sabre {

/// In watts, for a CUDA device number. Empty where the driver's management library is missing,
/// as in many containers, or does not tell.
std::optional<double> power_limit_of(int gpu_index);

}  // namespace sabre
