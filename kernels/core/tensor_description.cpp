#include "sabre/core/tensor_description.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "sabre/core/shared/integers.h"
#include "sabre/core/signature_rules.h"

namespace sabre {
namespace {

struct NamedStride {
  std::string flag;
  int64_t value;
};

/// The strides that address anything: that of an axis with one entry does not.
std::vector<NamedStride> strides_in_use(const Matrix& matrix, char operand) {
  std::vector<NamedStride> strides;
  const auto lower = static_cast<char>(std::tolower(operand));
  if (matrix.lines() > 1) strides.push_back({fmt::format("ld{}", lower), matrix.ld});
  if (matrix.planes > 1) {
    strides.push_back({fmt::format("imag_stride_{}", operand), matrix.imag_stride});
  }
  if (matrix.batches > 1) {
    strides.push_back({fmt::format("batched_stride_{}", operand), matrix.batch_stride});
  }
  return strides;
}

}  // namespace

Refusal check_operand(const TensorDescription& description, const Matrix& matrix, char operand) {
  const MatrixFormat accepted{description.element, description.layout};
  if (matrix.format.element != accepted.element || matrix.format.layout != accepted.layout) {
    return fmt::format("{} must be {}, not {}", operand, name(accepted), name(matrix.format));
  }
  if (accepted.element == NumericType::none) return {};

  const int64_t extent = std::max(matrix.rows, matrix.columns);
  if (extent >> description.log_extent_range != 0) {
    return fmt::format("the extents of {} must be below 2^{}, and one is {}", operand,
                       description.log_extent_range, extent);
  }
  if (is_channels_last(accepted.layout) && matrix.columns % description.alignment != 0) {
    return fmt::format("the channels of {} must be a multiple of {}, not {}", operand,
                       description.alignment, matrix.columns);
  }
  for (const auto& [flag, value] : strides_in_use(matrix, operand)) {
    if (value % description.alignment != 0) {
      return fmt::format("{} must be a multiple of {} elements, not {} (try --{}={})", flag,
                         description.alignment, value, flag,
                         round_up<int64_t>(value, description.alignment));
    }
    if (value >> description.log_stride_range != 0) {
      return fmt::format("{} must be below 2^{}, not {}", flag, description.log_stride_range,
                         value);
    }
  }
  return {};
}

}  // namespace sabre
