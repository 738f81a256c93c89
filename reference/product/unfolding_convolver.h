// The textbook convolution: the windows of the activation are written out as the rows of a matrix,
// a band of output pixels at a time, and each direction is then one plain product.
#pragma once

#include <cstdint>
#include <memory>

#include "sabre/reference/product/convolver.h"
#include "sabre/reference/product/multiplier.h"

namespace sabre::reference {

/// The device memory that it holds during a convolution.
int64_t unfolding_bytes(const ConvGeometry& geometry);

std::unique_ptr<Convolver> make_unfolding_convolver(Workbench& workbench, Multiplier& multiplier);

}  // namespace sabre::reference
