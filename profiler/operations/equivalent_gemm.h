// A convolution seen as the plain GEMM that has its sizes and types.
#pragma once

#include "sabre/profiler/operations/operation.h"

namespace sabre {

/// One batch for each group, with the layouts that channels-last tensors would give.
Problem equivalent_gemm(const Problem& convolution);

/// CUTLASS's figures: those of one GEMM that spans all groups, less the zeros of a strided dgrad.
Cost convolution_cost(const Problem& convolution);

/// The kind whose rows time the equivalent GEMMs of a convolution's. It has the same arguments,
/// and the GEMM's sizes after them.
Operation equivalent_gemm_operation(Operation convolution);

}  // namespace sabre
