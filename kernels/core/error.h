#pragma once

#include <optional>
#include <stdexcept>
#include <string>

namespace sabre {

/// The user asked for something that cannot be done. The message names the input and the rule.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A driver, compiler or vendor library call failed.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Why something is refused, as a phrase for the user; empty when it is accepted.
using Refusal = std::optional<std::string>;

}  // namespace sabre
