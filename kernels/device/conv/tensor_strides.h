// Where the elements of a convolution's tensors lie.
#pragma once

#include <cstdint>

#include "sabre/core/shared/conv_geometry.h"
#include "sabre/core/shared/layout.h"
#include "sabre/device/conv/grid.h"
#include "sabre/device/conv/interleaved_layouts.h"

namespace sabre::conv {

constexpr bool is_channels_first(Layout layout) {
  return layout == Layout::nchw || layout == Layout::ncdhw;
}

/// The axes that index arithmetic must look at, which are the last so many.
constexpr int rank_of(Layout layout) { return traits(layout).spatial_rank == 2 ? 2 : 3; }

/// Of any tensor but an interleaved filter, in elements.
struct TensorStrides {
  int64_t item = 0;  ///< An image, or one k of a filter.
  int64_t at[3] = {};
  int64_t channel = 0;  ///< Or an interleaved group of channels.

  /// `extent` picks the tensor's extent from each axis.
  static constexpr TensorStrides packed(Layout layout, const ConvGeometry& geometry,
                                        int ConvAxis::*extent, int channels) {
    const int depth = geometry.axes[0].*extent;
    const int height = geometry.axes[1].*extent;
    const int width = geometry.axes[2].*extent;
    if (layout == Layout::nc32hw32) return interleaved<32>({1, height, width, channels});
    if (layout == Layout::nc64hw64) return interleaved<64>({1, height, width, channels});
    const int64_t pixels = int64_t{depth} * height * width;
    const int64_t pixel = is_channels_first(layout) ? 1 : channels;
    return {pixels * channels,
            {pixel * width * height, pixel * width, pixel},
            is_channels_first(layout) ? pixels : 1};
  }

  /// The point may lie outside the tensor: offsets add up as points do.
  template <Layout L>
  constexpr int64_t offset(const GridPoint& point, int c) const {
    if constexpr (is_interleaved(L)) {
      const TensorNCxHWx<traits(L).interleave> layout(at[1], channel, item);
      return layout({point.item, point.at[1], point.at[2], c});
    } else {
      int64_t sum = point.item * item + point.at[1] * at[1];
      if constexpr (rank_of(L) == 3) sum += point.at[0] * at[0];
      return sum + (is_channels_first(L) ? point.at[2] + c * channel : point.at[2] * at[2] + c);
    }
  }

 private:
  template <int Interleave>
  static constexpr TensorStrides interleaved(Tensor4DCoord extent) {
    const auto layout = TensorNCxHWx<Interleave>::packed(extent);
    return {layout.stride()[2], {0, layout.stride()[0], Interleave}, layout.stride()[1]};
  }
};

}  // namespace sabre::conv
