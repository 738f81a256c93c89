#pragma once

#include "sabre/device/partials.h"
#include "sabre/device/tile_order.h"

namespace sabre::multistage {

/// Cuts the depth of a product into slices of whole stages, as equal as can be.
class DepthSlices {
 public:
  constexpr DepthSlices() = default;

  /// There are fewer slices than `wanted` if there are fewer stages.
  constexpr DepthSlices(int depth, int stage_depth, int wanted)
      : depth_(depth),
        stage_depth_(stage_depth),
        count_(smaller(wanted, (depth - 1) / stage_depth + 1)),
        stages_(count_.divide((depth - 1) / stage_depth + 1)) {}

  struct Slice {
    int first;  ///< Its first k.
    int stages;
    int last_depth;  ///< How much of its last stage is inside the product.
  };

  constexpr Slice operator[](int slice) const {
    const int first = (slice * stages_.quotient + smaller(slice, stages_.remainder)) * stage_depth_;
    const int stages = stages_.quotient + (slice < stages_.remainder ? 1 : 0);
    return {first, stages, smaller(stage_depth_, depth_ - first - (stages - 1) * stage_depth_)};
  }

  constexpr const FastDivisor& count() const { return count_; }

 private:
  int depth_ = 1;
  int stage_depth_ = 1;
  FastDivisor count_;
  FastDivisor::Result stages_{1, 0};
};

/// The one parameter of an mma.sync or SIMT kernel. Job i is slice i % slices of the tile
/// numbered i / slices.
struct Params {
  MatrixRef a;
  MatrixRef b;
  OutputParams output;
  TileOrder order;
  DepthSlices slices;
  int first_job = 0;  ///< That of block 0.
  Partials partials;  ///< Unused when there is one slice.
};

}  // namespace sabre::multistage
