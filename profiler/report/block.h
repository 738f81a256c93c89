#pragma once

#include <string>
#include <vector>

#include "sabre/profiler/arguments/options.h"
#include "sabre/profiler/report/record.h"

namespace sabre {

/// One row as CUTLASS prints it, from the rule of equals signs on.
std::string result_block(const Record& record, const std::vector<Tag>& tags,
                         const VerificationOptions& verification, bool colour);

}  // namespace sabre
