// The layouts of interleaved convolutions, in which `Interleave` channels lie side by side. They
// keep the names and members that CUTLASS gives them. `Interleave` must divide the channels.
#pragma once

#include <cstdint>

namespace sabre {

/// A place in a tensor, or its extents. For a filter, n is k, h is r and w is s.
struct Tensor4DCoord {
  int n = 0;
  int h = 0;
  int w = 0;
  int c = 0;
};

/// The three strides of an interleaved layout, in elements and smallest first.
class InterleavedStrides {
 public:
  static constexpr int kRank = 4;
  static constexpr int kStrideRank = 3;
  using Stride = int64_t[kStrideRank];

  constexpr InterleavedStrides(int64_t first, int64_t second, int64_t third)
      : stride_{first, second, third} {}

  constexpr const Stride& stride() const { return stride_; }

 private:
  Stride stride_;
};

/// An activation or an output. The strides are those of h, of a group of channels, and of n.
template <int Interleave>
class TensorNCxHWx : public InterleavedStrides {
 public:
  static constexpr int kInterleave = Interleave;
  using InterleavedStrides::InterleavedStrides;

  static constexpr TensorNCxHWx packed(Tensor4DCoord extent) {
    const int64_t pixels = int64_t{extent.h} * extent.w;
    return {int64_t{Interleave} * extent.w, Interleave * pixels, pixels * extent.c};
  }

  constexpr int64_t operator()(Tensor4DCoord at) const {
    return at.c % Interleave + int64_t{Interleave} * at.w + stride()[0] * at.h +
           stride()[1] * (at.c / Interleave) + stride()[2] * at.n;
  }

  constexpr int64_t capacity(Tensor4DCoord extent) const { return extent.n * stride()[2]; }
};

/// A filter. The strides are those of s, of r, and of a group of channels.
template <int Interleave>
class TensorCxRSKx : public InterleavedStrides {
 public:
  static constexpr int kInterleave = Interleave;
  using InterleavedStrides::InterleavedStrides;

  static constexpr TensorCxRSKx packed(Tensor4DCoord extent) {
    const int64_t tap = int64_t{Interleave} * extent.n;
    return {tap, tap * extent.w, tap * extent.w * extent.h};
  }

  constexpr int64_t operator()(Tensor4DCoord at) const {
    return at.c % Interleave + int64_t{Interleave} * at.n + stride()[0] * at.w +
           stride()[1] * at.h + stride()[2] * (at.c / Interleave);
  }

  constexpr int64_t capacity(Tensor4DCoord extent) const {
    return extent.c / Interleave * stride()[2];
  }
};

}  // namespace sabre
