// Padded copies of channels-last tensors, for channel counts that TMA cannot address.
#pragma once

#include "sabre/device/fast_divisor.h"
#include "sabre/device/output.h"

namespace sabre::conv {

constexpr int padding_threads = 256;

/// A tensor as rows of pixels, and a copy in which each pixel has more channels and each row more
/// pixels, all of them zeros.
struct PaddedRows {
  int rows = 0;
  FastDivisor pixels;
  FastDivisor channels;
  FastDivisor padded_channels;
  int first_pixel = 0;    ///< Where the first pixel of a row lies in the copy.
  bool reversed = false;  ///< The copy has the pixels of each row in the opposite order.
  int pitch = 0;          ///< Elements from one row of the copy to the next.

  /// The element of a row that a place in the copy holds; -1 for padding.
  constexpr int source_of(int place) const {
    const auto [padded_pixel, channel] = padded_channels.divide(place);
    const int pixel = padded_pixel - first_pixel;
    if (pixel < 0 || pixel >= pixels.value() || channel >= channels.value()) return -1;
    return turned(pixel) * channels.value() + channel;
  }

  constexpr int place_of(int pixel, int channel) const {
    return (turned(pixel) + first_pixel) * padded_channels.value() + channel;
  }

 private:
  constexpr int turned(int pixel) const { return reversed ? pixels.value() - 1 - pixel : pixel; }
};

/// A thread writes 16 bytes.
struct PadJob {
  PaddedRows rows;
  const void* from = nullptr;
  void* to = nullptr;
  FastDivisor chunks_per_row;
  int blocks = 0;
};

/// One launch pads the image, and then the filter if it is an input.
struct PadParams {
  PadJob jobs[2];
};

/// Takes a filter's gradient out of padded f32 sums. A thread writes one element.
struct CropParams {
  PaddedRows rows;
  const float* sums = nullptr;
  OutputParams output;  ///< With a row for each tap of each filter.
};

}  // namespace sabre::conv
