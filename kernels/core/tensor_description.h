#pragma once

#include "sabre/core/error.h"
#include "sabre/core/matrix.h"

namespace sabre {

/// What a kernel accepts for one operand. It holds no sizes.
struct TensorDescription {
  NumericType element = NumericType::none;
  Layout layout = Layout::column;
  int alignment = 1;          ///< In elements, of the pointer and of each stride. Extents are free.
  int log_extent_range = 24;  ///< Every extent is below 2 to this power.
  int log_stride_range = 24;  ///< Every stride, in elements, is below 2 to this power.

  bool operator==(const TensorDescription&) const = default;
};

/// Why `matrix`, the operand called `operand` ('A' to 'D'), does not fit the description.
Refusal check_operand(const TensorDescription& description, const Matrix& matrix, char operand);

}  // namespace sabre
