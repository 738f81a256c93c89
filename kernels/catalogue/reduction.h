#pragma once

#include "sabre/core/gpu.h"
#include "sabre/device/partials.h"

namespace sabre {

/// The launch that ends parallel split-K, for any family that writes Partials.
class Reduction {
 public:
  static KernelSource source(const GemmSignature& signature, Shape tile);

  Reduction(Gpu& gpu, const GemmSignature& signature, Shape tile);

  /// `tiles_m` by `tiles_n` tiles of each batch lie in `partials`.
  void run(const OutputParams& output, const Partials& partials, int tiles_m, int tiles_n,
           Stream stream) const;

 private:
  Gpu& gpu_;
  GpuFunction function_;
};

}  // namespace sabre
