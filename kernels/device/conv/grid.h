#pragma once

#include "sabre/device/fast_divisor.h"

namespace sabre::conv {

/// A place in a stack of 3-D grids: a pixel of an image, or a tap of a filter.
struct GridPoint {
  int item = 0;
  int at[3] = {};  ///< Depth, height, width.
};

/// Numbers the points of a stack of grids, the width fastest.
struct Grid {
  FastDivisor extents[3];

  /// With `Rank` 2 the depth is known to be 1, which spares a division.
  template <int Rank = 3>
  constexpr GridPoint point(int number) const {
    GridPoint result{.item = number};
    for (int axis = 2; axis >= 3 - Rank; --axis) {
      const auto [rest, position] = extents[axis].divide(result.item);
      result.item = rest;
      result.at[axis] = position;
    }
    return result;
  }
};

/// A grid whose points are spread over a larger one, `step` apart from `first` on.
struct Lattice {
  Grid grid;
  int first[3] = {};
  int step[3] = {1, 1, 1};

  template <int Rank = 3>
  constexpr GridPoint point(int number) const {
    GridPoint result = grid.point<Rank>(number);
    for (int axis = 3 - Rank; axis < 3; ++axis) {
      result.at[axis] = first[axis] + result.at[axis] * step[axis];
    }
    return result;
  }
};

}  // namespace sabre::conv
