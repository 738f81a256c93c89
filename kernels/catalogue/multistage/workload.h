// A problem as the batch of matrix products that the blocks work through.
#pragma once

#include <array>
#include <cstdint>

#include "sabre/core/kernel.h"
#include "sabre/core/problem.h"
#include "sabre/device/matrix_ref.h"

namespace sabre::multistage {

/// A dgrad has a batch for each residue of each group. They differ in size.
struct Workload {
  GemmCoord size;  ///< Holds every batch.
  int64_t batches = 1;
  double mean_depth = 0;

  explicit Workload(const Problem& problem);

  /// Of every batch. Saturates rather than overflows.
  int64_t count_tiles(Shape tile) const;
};

/// The widest alignment that a kernel for the signature can have, in elements.
int best_alignment(const Signature& signature);

/// The widest alignment that a problem allows.
int usable_alignment(const Problem& problem);

bool has_unit_strides(const ConvGeometry& geometry);

/// A and B as the loaders take them.
std::array<MatrixRef, 2> input_refs(const Problem& problem, const Operands& operands);

}  // namespace sabre::multistage
