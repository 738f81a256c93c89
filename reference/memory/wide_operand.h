#pragma once

#include <cstdint>

#include "sabre/reference/shared/packed.h"
#include "sabre/reference/shared/view.h"
#include "sabre/reference/workbench.h"

namespace sabre::reference {

/// Device memory for the elements of a view as packed doubles, in the same major order. A tensor
/// becomes channels-last, whatever its layout.
struct WideOperand {
  static int64_t bytes_needed(const View& shape);

  WideOperand(Device& device, const View& shape);

  Buffer memory;
  Packed packed;
};

WideOperand widen(Workbench& workbench, const View& view);

}  // namespace sabre::reference
