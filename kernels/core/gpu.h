// What a GPU kernel needs from the driver. The runtime implements it, so that the code that plans
// a launch makes no CUDA call and can be tested without one.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "sabre/core/device.h"
#include "sabre/core/kernel_source.h"
#include "sabre/core/shared/tensor_map.h"

namespace sabre {

/// An entry point of a loaded kernel, valid for as long as its Gpu.
using GpuFunction = const void*;

struct LaunchShape {
  std::array<unsigned, 3> grid = {1, 1, 1};
  int threads = 1;
  int cluster = 1;  ///< Blocks of a cluster, along x.
  int shared_bytes = 0;
  /// The launch may start before the previous one ends, and waits with `griddepcontrol.wait`.
  /// Ignored before sm_90.
  bool dependent = false;
};

/// What im2col mode adds. Base positions along each spatial axis, innermost first, run from `lower`
/// to the last position plus `upper`.
struct Im2colShape {
  std::array<int, 3> lower{};
  std::array<int, 3> upper{};
};

/// A tensor for TMA, innermost axis first. Reads outside it give zeros.
struct TensorMapShape {
  static constexpr int max_rank = 5;

  const void* base = nullptr;
  int element_bytes = 1;
  bool round_to_tf32 = false;  ///< f32 elements are rounded as they are loaded.
  int rank = 2;
  std::array<uint64_t, max_rank> extents{};
  std::array<uint64_t, max_rank - 1> stride_bytes{};  ///< Of every axis but the innermost.
  std::array<uint32_t, max_rank> box{};
  std::array<uint32_t, max_rank> steps = {1, 1, 1, 1, 1};  ///< Between the elements that it takes.
  int swizzle_bytes = 0;                                   ///< 0, 32, 64 or 128.
  int l2_promotion_bytes = 128;                            ///< 0, 64, 128 or 256.
  std::optional<Im2colShape> im2col;  ///< With it, the box is channels by pixels.
};

class Gpu : public Device {
 public:
  /// Compiles, in parallel, each source that is in neither the memory nor the disk cache.
  virtual void compile(std::span<const KernelSource> sources) = 0;
  /// Loads an entry point, compiling it if need be. It may use all of the target's shared memory.
  virtual GpuFunction load(const KernelSource& source, const char* entry) = 0;
  /// How many blocks of this shape the GPU holds at once; the grid is ignored.
  virtual int resident_blocks(GpuFunction function, const LaunchShape& shape) = 0;
  virtual TensorMap encode(const TensorMapShape& shape) = 0;
  /// Enqueues a kernel whose only parameter is the struct at `parameters`.
  virtual void launch(GpuFunction function, const LaunchShape& shape, const void* parameters,
                      Stream stream) = 0;
};

}  // namespace sabre
