#pragma once

#include <cstdint>

namespace sabre {

/// One spatial axis of a convolution. Output position o and filter tap t meet at input position
/// o * stride - pad + t * dilation, and the input is zero outside its bounds.
struct ConvAxis {
  int input = 1;
  int filter = 1;
  int output = 1;  ///< Any value: it need not be the one that the other members imply.
  int pad = 0;
  int stride = 1;
  int dilation = 1;

  constexpr bool operator==(const ConvAxis&) const = default;
};

/// The sizes of a convolution, whose tensors are packed. The activation is n by the inputs by c,
/// the filter k by the taps by c / groups, and the output n by the outputs by k.
struct ConvGeometry {
  static constexpr int rank = 3;

  int n = 1;
  int c = 1;
  int k = 1;
  int groups = 1;
  ConvAxis axes[rank];   ///< Depth, height, width. A 2-D convolution leaves the first as it is.
  bool flipped = false;  ///< A true convolution: tap t multiplies filter element `filter - 1 - t`.

  constexpr int group_c() const { return c / groups; }
  constexpr int group_k() const { return k / groups; }
  /// Of one image.
  constexpr int64_t input_pixels() const { return product(&ConvAxis::input); }
  constexpr int64_t output_pixels() const { return product(&ConvAxis::output); }
  constexpr int64_t taps() const { return product(&ConvAxis::filter); }

  constexpr bool operator==(const ConvGeometry&) const = default;

 private:
  constexpr int64_t product(int ConvAxis::*member) const {
    return int64_t{axes[0].*member} * (axes[1].*member) * (axes[2].*member);
  }
};

}  // namespace sabre
