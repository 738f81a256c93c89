// Types, layouts and tensors as flags spell them. A name that CUTLASS has and no kernel here takes
// is well formed: it sets `unavailable`. Anything else that is wrong throws InputError.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sabre/catalogue/signature_filter.h"

namespace sabre {

/// Empty for a wildcard.
std::optional<NumericType> parse_type(std::string_view text, Refusal& unavailable);

struct TensorValue {
  OperandFilter filter;
  std::vector<int64_t> strides;
};

/// Parses `type[:layout[:stride]...]`.
TensorValue parse_tensor(std::string_view text, Refusal& unavailable);

}  // namespace sabre
