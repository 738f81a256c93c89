#pragma once

#include <array>
#include <optional>

#include "sabre/reference/shared/distribution_kind.h"

namespace sabre {

/// How operands are filled.
struct Distribution {
  using Kind = DistributionKind;

  Kind kind = Kind::full_range;
  double min = -4;
  double max = 4;
  double mean = 0;
  double stddev = 4;
  double start = 0;
  double delta = 4;
  std::optional<int> scale;  ///< Random values are rounded to multiples of 2^-scale.
  std::array<double, 3> nonzero_share = {1, 1, 1};  ///< Of A, B and C.
};

}  // namespace sabre
