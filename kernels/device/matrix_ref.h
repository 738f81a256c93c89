// Headers here that end in .h are compiled by the host too; those that end in .cuh only by NVRTC.
#pragma once

#include <cstdint>

namespace sabre {

/// One plane of one matrix. Its first element is `offset` elements past `base`: with 4-bit
/// elements that need not be a whole number of bytes.
struct Plane {
  void* base = nullptr;
  int64_t offset = 0;
};

/// An operand as a kernel receives it. Strides are in elements.
struct MatrixRef {
  void* data = nullptr;
  int64_t ld = 0;
  int64_t batch_stride = 0;
  int64_t imag_stride = 0;
  int table_batches = 0;  ///< If not 0, `data` is a table with this many pointers for each plane.

  constexpr Plane plane(int batch, int part = 0) const {
    if (table_batches == 0) return {data, batch * batch_stride + part * imag_stride};
    return {static_cast<void* const*>(data)[int64_t{part} * table_batches + batch], 0};
  }
};

}  // namespace sabre
