// Turns core's descriptions into the plain data that jobs take.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sabre/core/problem.h"
#include "sabre/reference/distribution.h"
#include "sabre/reference/shared/fills.h"

namespace sabre::reference {

/// Of one part, for a complex type. The type must not be void.
Codec make_codec(NumericType type);

/// Batches that are all the same memory count as one.
View make_view(const Matrix& matrix, void* base);

/// The view of a problem's operand, 0 to 3, with what its matrix does not say: the order of the
/// rows of an interleaved filter.
View with_rows_in_order(View view, const Problem& problem, size_t operand);

/// The data of A, B or C, which are operands 0, 1 and 2.
DistributedData make_data(const Distribution& distribution, size_t operand, uint64_t seed);

}  // namespace sabre::reference
