#pragma once

namespace sabre {

/// Extents along depth, height, width and channels. Channels are contiguous.
template <int D, int H, int W, int C>
struct StorageShape {
  static constexpr int kD = D;
  static constexpr int kH = H;
  static constexpr int kW = W;
  static constexpr int kC = C;
  static constexpr int kCount = D * H * W * C;
};

/// A tile in shared memory, padded by `Skew` along each axis so that its rows start in different
/// banks. It keeps the name and members that CUTLASS gave it.
template <class Element, class Tile, class Skew = StorageShape<0, 0, 0, 0>>
struct BaseStorage {
  using Scalar = Element;
  using Shape = Tile;
  using Allocation = StorageShape<Tile::kD + Skew::kD, Tile::kH + Skew::kH, Tile::kW + Skew::kW,
                                  Tile::kC + Skew::kC>;

  Scalar scalars[Allocation::kCount];

  constexpr Scalar* data() { return scalars; }
  constexpr const Scalar* data() const { return scalars; }

  /// The scalars from one row to the next.
  static constexpr int leading_dim() { return Allocation::kW * Allocation::kC; }

  static constexpr int offset(int d, int h, int w, int c) {
    return (d * Allocation::kH + h) * leading_dim() + w * Allocation::kC + c;
  }
};

}  // namespace sabre
