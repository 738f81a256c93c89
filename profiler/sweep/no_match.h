#pragma once

#include <string>

#include "sabre/catalogue/selection.h"
#include "sabre/profiler/operations/operation.h"

namespace sabre {

/// Why a point selects no kernel: the rule that its types break, or else the flag that removed the
/// last candidate and what would run without it. `filter` is the point's, with its name patterns.
std::string explain_no_match(const Operation& operation, const ArgumentValues& point,
                             const KernelFilter& filter, Selector& selector);

}  // namespace sabre
