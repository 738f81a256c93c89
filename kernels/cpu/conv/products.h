// A convolution as products of windows. The result's channels are its rows, so that vectors run
// along the memory of channels-last tensors.
#pragma once

#include <vector>

#include "sabre/core/problem.h"
#include "sabre/cpu/conv/window.h"

namespace sabre::cpu {

struct WindowProduct {
  Window left;   ///< The problem's B: the filter, or in wgrad the activation.
  Window right;  ///< The problem's A.
  Window result;
  GemmCoord size;
};

/// One product, or for dgrad one for each residue of the strides. With `depthwise`, each group has
/// one channel, and the windows span all groups: the filter's then has a place for each tap of
/// each channel.
std::vector<WindowProduct> window_products(const Problem& problem, bool depthwise);

}  // namespace sabre::cpu
