#pragma once

#include <vector>

#include "sabre/catalogue/wgmma/design.h"
#include "sabre/core/device.h"
#include "sabre/core/problem.h"

namespace sabre::wgmma {

/// Up to `count` designs that can run the problem, fastest first by the cost model. Up to a
/// third as many again follow if a convolution's taps can share the rows of its image.
std::vector<Design> likely_designs(const Problem& problem, const Target& target, int count);

}  // namespace sabre::wgmma
