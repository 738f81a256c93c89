#pragma once

#include "sabre/core/problem.h"
#include "sabre/reference/memory/wide_operand.h"
#include "sabre/reference/workbench.h"

namespace sabre::reference {

/// alpha or beta as a kernel receives it, rounded to the type of the epilogue.
Scalar bound_scalar(Scalar value, const Signature& signature);

/// The operands of a problem on the workbench's device. D is not touched, nor C when beta is 0.
struct GemmViews {
  View a;
  View b;
  View c;
  View d;
};

/// What D should hold, before it is rounded to its type.
WideOperand expected_output(Workbench& workbench, ReferenceProvider provider,
                            const Problem& problem, const GemmViews& views);

}  // namespace sabre::reference
