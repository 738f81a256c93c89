#pragma once

#include "sabre/core/gpu.h"
#include "sabre/device/partials.h"

namespace sabre {

/// The launch that ends parallel split-K and stream-K, for any family that writes Partials.
class Reduction {
 public:
  static KernelSource source(const Signature& signature, Shape tile);

  Reduction(Gpu& gpu, const Signature& signature, Shape tile);

  void run(const OutputParams& output, const Partials& partials, const SplitTiles& tiles,
           Stream stream) const;

 private:
  Gpu& gpu_;
  GpuFunction function_;
};

}  // namespace sabre
