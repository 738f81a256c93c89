// The jobs that move values between a channels-last tensor and the matrices of its windows.
#pragma once

#include <cstdint>

#include "sabre/core/shared/conv_geometry.h"
#include "sabre/reference/shared/packed.h"
#include "sabre/reference/shared/portable.h"
#include "sabre/reference/shared/walk.h"

namespace sabre::reference {

/// What some consecutive output pixels see of the activation. Each group has a matrix, with a row
/// for each pixel and a column for each element of one filter, in the order of the filter.
struct Windows {
  /// A visit takes up to this many channels, which share the work of finding the pixel.
  static constexpr int channels_per_visit = 16;
  static constexpr int64_t in_padding = -1;

  ConvGeometry geometry;
  int first_pixel = 0;
  Packed matrices;

  /// A line is one tap of one pixel.
  Extent extent() const { return {lanes(), matrices.rows * geometry.taps()}; }

  /// Calls `pair(entry of the matrices, its index in the tensor or in_padding)`.
  template <class Pair>
  void visit(const Point& point, Pair pair) const {
    const int taps = static_cast<int>(geometry.taps());
    const int row = static_cast<int>(point.line) / taps;
    const int tap = static_cast<int>(point.line) % taps;
    const int64_t pixel = pixel_under(first_pixel + row, tap);
    const int width = geometry.group_c();
    for (int64_t channel = point.along; channel < geometry.c; channel += lanes()) {
      const int group = static_cast<int>(channel) / width;
      const int64_t column = tap * width + static_cast<int>(channel) % width;
      pair(matrices.data[matrices.index(row, column, group)],
           pixel == in_padding ? in_padding : pixel * geometry.c + channel);
    }
  }

 private:
  int lanes() const { return (geometry.c - 1) / channels_per_visit + 1; }

  /// Pixels are counted over all images, and `element` over one filter's taps as they are stored.
  int64_t pixel_under(int output_pixel, int element) const {
    int64_t pixel = 0;
    int64_t step = 1;
    for (int i = ConvGeometry::rank - 1; i >= 0; --i) {
      const ConvAxis& axis = geometry.axes[i];
      const int stored = element % axis.filter;
      const int tap = geometry.flipped ? axis.filter - 1 - stored : stored;
      const int position =
          output_pixel % axis.output * axis.stride - axis.pad + tap * axis.dilation;
      if (position < 0 || position >= axis.input) return in_padding;
      pixel += position * step;
      step *= axis.input;
      element /= axis.filter;
      output_pixel /= axis.output;
    }
    return pixel + output_pixel * step;
  }
};

struct Unfold {
  static constexpr const char* entry = "unfold";
  Windows windows;
  const double* tensor = nullptr;

  Extent extent() const { return windows.extent(); }
  void visit(const Point& point, Tally& /*tally*/) const {
    windows.visit(point, [&](double& value, int64_t index) {
      value = index == Windows::in_padding ? 0 : tensor[index];
    });
  }
};

/// The transpose of Unfold: each value is added to the element that it would have come from.
struct Fold {
  static constexpr const char* entry = "fold";
  Windows windows;
  double* tensor = nullptr;

  Extent extent() const { return windows.extent(); }
  void visit(const Point& point, Tally& /*tally*/) const {
    windows.visit(point, [&](double value, int64_t index) {
      if (index != Windows::in_padding) add_atomically(tensor[index], value);
    });
  }
};

}  // namespace sabre::reference
