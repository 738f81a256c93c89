// A tensor seen as a matrix that is never stored: a line for each place, and in it the channels
// under each tap. Every operand of every direction is such a window.
#pragma once

#include <algorithm>
#include <array>
#include <functional>

#include "sabre/core/shared/conv_geometry.h"
#include "sabre/cpu/gemm/matrix_access.h"

namespace sabre::cpu {

/// Place p and tap t lie at `first + p * place_step + t * tap_step` of the tensor's `extent`.
struct WindowAxis {
  int64_t extent = 1;
  int64_t first = 0;
  int64_t places = 1;
  int64_t place_step = 1;
  int64_t taps = 1;
  int64_t tap_step = 1;
};

struct Window {
  Matrix tensor;
  std::array<WindowAxis, ConvGeometry::rank> axes;
  int64_t items = 1;     ///< Images, or one group's filters.
  int64_t channels = 1;  ///< Of one group.
  /// A filter's groups divide its items, which count fastest among its places. An image's groups
  /// divide its channels, and its items count slowest.
  bool is_filter = false;
  bool places_are_rows = false;  ///< Of a block; otherwise they are its columns.

  int64_t places() const { return items * axes[0].places * axes[1].places * axes[2].places; }
  int64_t taps() const { return axes[0].taps * axes[1].taps * axes[2].taps; }
};

/// Reads and writes blocks of a window, whose batches are the groups. In a buffer, each place's
/// elements are consecutive.
class WindowAccess : public BlockOrder {
 public:
  WindowAccess(const Window& window, const void* memory)
      : BlockOrder(window.places_are_rows, window.tensor.format.element),
        window_(window),
        memory_(const_cast<void*>(memory)) {}

  const Matrix& matrix() const { return window_.tensor; }

  /// What lies outside the tensor reads as zero.
  template <class T>
  void read(const Routines<T>& routines, const Block& block, T* buffer) const {
    std::fill_n(buffer, parts() * block.rows * block.columns, T{0});
    for_each_runs(block, [&](const Runs& runs, int64_t position) {
      routines.widen(memory_, runs, buffer + position);
    });
  }

  template <class T>
  void write(const Routines<T>& routines, const Block& block, const T* buffer) const {
    for_each_runs(block, [&](const Runs& runs, int64_t position) {
      routines.narrow(buffer + position, runs, memory_);
    });
  }

 private:
  /// Calls `visit(runs, position in the buffer)` for all of a block that is inside the tensor.
  void for_each_runs(const Block& block,
                     const std::function<void(const Runs&, int64_t)>& visit) const;

  const Window& window_;
  void* memory_;
};

}  // namespace sabre::cpu
