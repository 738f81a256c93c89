#pragma once

#include "sabre/core/shared/integers.h"

namespace sabre::direct {

/// How a filter slides along one axis, in the same terms for all three directions. At position p,
/// tap t reads the source at `p * step() + offset(t) - margin(pad)` and adds to the result at
/// `p * phases() + phase(t)`. A strided dgrad thus uses each tap once a position, never on a zero.
struct Window {
  int taps = 1;
  int stride = 1;
  int dilation = 1;
  bool backward = false;  ///< dgrad: the source is the convolution's output.
  int shift = 0;          ///< If backward, the padding modulo the stride.

  constexpr int step() const { return backward ? 1 : stride; }
  constexpr int phases() const { return backward ? stride : 1; }
  constexpr int phase(int tap) const { return reach(tap) % phases(); }
  constexpr int offset(int tap) const {
    return backward ? reach(taps - 1) / stride - reach(tap) / stride : tap * dilation;
  }
  constexpr int margin(int pad) const {
    return backward ? reach(taps - 1) / stride - 1 - pad / stride : pad;
  }

  /// How much of the source so many positions read.
  constexpr int halo(int positions) const {
    return (positions - 1) * step() + larger(offset(0), offset(taps - 1)) + 1;
  }
  /// Which of so many positions reads a line of their halo through a tap; -1 if none does.
  constexpr int reader(int line, int tap, int positions) const {
    const int distance = line - offset(tap);
    const bool met = distance >= 0 && distance % step() == 0 && distance / step() < positions;
    return met ? distance / step() : -1;
  }

 private:
  /// Where a tap lies in the convolution's input, plus one stride to keep it positive.
  constexpr int reach(int tap) const { return tap * dilation - shift + stride; }
};

}  // namespace sabre::direct
