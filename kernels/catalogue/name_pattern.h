#pragma once

#include <string>
#include <string_view>

#include "sabre/catalogue/family.h"

namespace sabre {

/// Selects kernels by name. The pieces between `*` must occur in order, anywhere in the name.
struct NamePattern {
  std::string text;
  bool exact = false;  ///< The text is a whole name, and `*` is not special.

  bool matches(std::string_view name) const;
  bool matches_everything() const;
  /// The knobs that the text spells, such as `256x128_32x3`, `s16816gemm` or `align4`.
  TileRequest spelt_request() const;

  bool operator==(const NamePattern&) const = default;
};

}  // namespace sabre
