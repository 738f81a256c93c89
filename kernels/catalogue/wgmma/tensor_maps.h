#pragma once

#include <cstdint>

#include "sabre/catalogue/repack/repacker.h"
#include "sabre/core/gpu.h"

namespace sabre::wgmma {

struct Box {
  int line_bytes = 0;  ///< Also the swizzle width.
  int lines = 0;
};

struct MappedMatrix {
  TensorMap map;
  uint64_t base = 0;
};

/// A map, with the axes that Params describes, of the first `length` elements of every line.
MappedMatrix map_matrix(Gpu& gpu, const PlacedMatrix& placed, int64_t length, Box box,
                        bool round_to_tf32 = false);

}  // namespace sabre::wgmma
