// What a tiling comes to on one convolution.
#pragma once

#include "sabre/core/device.h"
#include "sabre/core/problem.h"
#include "sabre/device/direct/params.h"

namespace sabre::direct {

/// Of a slab, and so the most warps of a block.
constexpr int most_chunks = 24;

/// Why no tiling can serve a convolution, if that is so.
Refusal check_geometry(const Problem& problem);

/// A tiling bound to a problem that passes `check_geometry`.
struct Design {
  Design(const Problem& problem, const Tiling& tiling);

  bool is_wgrad() const { return config.signature.kind == ProblemKind::wgrad; }
  int slabs() const { return ceil_div(params.chunks, config.tiling.chunks); }
  /// Of each slab, when the GPU has room for so many blocks.
  int workers(int blocks) const {
    return smaller(larger(blocks / slabs(), 1), params.schedule.tiles);
  }
  int shared_bytes() const;
  /// The blocks that one multiprocessor can hold, going by an estimate of their registers.
  int resident_blocks(const Target& target) const;
  /// Why it cannot be compiled or launched, if that is so.
  Refusal check(const Target& target) const;

  Config config;
  Params params;  ///< Without the operands and the workers.
};

}  // namespace sabre::direct
