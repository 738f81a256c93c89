// From the types and layouts that a user gave to the signatures that they stand for.
#pragma once

#include <optional>
#include <vector>

#include "sabre/core/device.h"
#include "sabre/core/error.h"
#include "sabre/core/shared/gemm_signature.h"

namespace sabre {

struct OperandFilter {
  std::optional<NumericType> element;
  std::optional<Layout> layout;
  bool every_layout = false;  ///< With no layout: all of them, rather than the usual ones.
  std::optional<bool> conjugate;

  bool operator==(const OperandFilter&) const = default;
};

struct SignatureFilter {
  std::optional<GemmKind> kind;  ///< Left out, only universal matches.
  OperandFilter a;
  OperandFilter b;
  OperandFilter c;
  OperandFilter d;
  std::optional<NumericType> accumulator;
  std::optional<MathMode> math;  ///< Left out, only the standard mode matches.

  bool operator==(const SignatureFilter&) const = default;
};

/// Every valid signature that passes the filter, most usual first. D's type is C's when only C's
/// is given.
std::vector<GemmSignature> matching_signatures(const SignatureFilter& filter);

/// The matching signatures in which all that the filter leaves open has its usual value. If that
/// includes the type of the inputs, there is one for each type.
std::vector<GemmSignature> usual_signatures(const SignatureFilter& filter);

/// The usual signatures whose inputs are among the few types that a target runs by default, or
/// all of them if none is.
std::vector<GemmSignature> default_signatures(const SignatureFilter& filter, const Target& target);

/// The rule that keeps every signature from matching; empty if one matches.
Refusal contradiction(const SignatureFilter& filter);

}  // namespace sabre
