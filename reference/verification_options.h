#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace sabre {

/// In the order in which results list them.
enum class ReferenceProvider : uint8_t { host, device, cublas, cudnn };

struct VerificationOptions {
  bool enabled = true;
  bool required = false;  ///< A row that no reference checked is an error.
  /// Each one that applies is used. Left out, the best one for the device is.
  std::optional<std::vector<ReferenceProvider>> providers;
  /// When given, the real-valued pass also holds each element to this relative tolerance.
  std::optional<double> epsilon;
  double nonzero_floor = 1.0 / 256;
};

}  // namespace sabre
