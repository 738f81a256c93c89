// A convolution as a problem. It is an implicit GEMM, whose operands are its three tensors:
//
//            A           B           C and D      m             n             k
//   fprop    activation  filter      output       n * outputs   k             taps * c
//   dgrad    output      filter      activation   n * inputs    c             taps * k
//   wgrad    output      activation  filter       k             taps * c      n * outputs
//
// Its groups are the batch, and m, n and k are those of one group.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sabre/core/error.h"
#include "sabre/core/gemm_configuration.h"
#include "sabre/core/matrix.h"
#include "sabre/core/shared/conv_geometry.h"

namespace sabre {

enum class ConvTensor : uint8_t { activation, filter, output };

/// The tensor that is operand 0 (A) to 3 (D) of a direction.
ConvTensor tensor_of(ProblemKind direction, size_t operand);

/// The output extent that the rest of an axis implies; below 1 if the filter does not fit.
int64_t implied_output(const ConvAxis& axis);

GemmCoord implicit_size(ProblemKind direction, const ConvGeometry& geometry);

/// The memory of A, B, C and D, each as matrices with a row for each pixel or tap and a column for
/// each channel. Channels-last tensors and interleaved filters are one matrix; the others have one
/// for each image or output channel.
std::array<Matrix, 4> tensor_matrices(const Signature& signature, const ConvGeometry& geometry);

/// The rule that a geometry breaks, if any, in terms of the flags that set it.
Refusal validate(const Signature& signature, const ConvGeometry& geometry);

}  // namespace sabre
