// Puts tallies into words.
#pragma once

#include <vector>

#include "sabre/core/error.h"
#include "sabre/reference/check/pass.h"

namespace sabre::reference {

/// What is wrong with the values of D.
Refusal wrong_values(const Tally& comparison, const Limits& limits, const Packed& expected,
                     ReferenceProvider provider, const Problem& problem);

/// What a run wrote that it should not have.
Refusal wrong_writes(const Pass& pass, const Pass::Inspection& inspection,
                     const std::vector<Tally>& tallies);

/// Whether enough of the reference is other than zero for a match with it to mean something.
bool is_telling(const Tally& comparison, int64_t reached_values);

}  // namespace sabre::reference
