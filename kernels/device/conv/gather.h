// Finds the elements of an implicit operand in its tensor. The place of an element is the sum of a
// term for its row and a term for its depth, so a thread that loads several rows at several depths
// divides once for each of those, and only adds for each element.
#pragma once

#include <cstdint>

#include "sabre/device/conv/operand_view.h"

namespace sabre::conv {

struct Term {
  int64_t offset = 0;
  int at[3] = {};
};

/// One operand of one batch. Offsets count elements from the start of its group.
struct Gather {
  int rows = 0;
  TensorStrides strides;
  int extents[3] = {};
  Lattice pixels;
  Lattice taps;
  FastDivisor channels;  ///< That come with each tap.

  template <OperandView V>
  constexpr Term row_term(int row) const {
    return term<V, V.rows>(row);
  }

  template <OperandView V>
  constexpr Term depth_term(int k) const {
    return term<V, V.depth>(k);
  }

  /// If not, the element is padding, and zero.
  template <OperandView V>
  constexpr bool contains(const Term& row, const Term& depth) const {
    bool inside = true;
    if constexpr (V.is_windowed()) {
      for (int axis = 3 - rank_of(V.tensor); axis < 3; ++axis) {
        const auto position = static_cast<unsigned>(row.at[axis] + depth.at[axis]);
        inside &= position < static_cast<unsigned>(extents[axis]);
      }
    }
    return inside;
  }

 private:
  template <OperandView V, Index I>
  constexpr Term term(int index) const {
    GridPoint point;
    int channel = 0;
    if constexpr (I == Index::channels) {
      channel = index;
    } else if constexpr (I == Index::pixels) {
      point = pixels.point<rank_of(V.tensor)>(index);
    } else {
      point = tap<V.tensor>(index);
      // The channels that a dgrad sums over are the items of its filter.
      if constexpr (V.is_windowed()) {
        channel = point.item;
        point.item = 0;
      }
    }
    return {strides.offset<V.tensor>(point, channel), {point.at[0], point.at[1], point.at[2]}};
  }

  /// With the channel as its item.
  template <Layout L>
  constexpr GridPoint tap(int index) const {
    if constexpr (is_channels_last(L)) {
      const auto [number, channel] = channels.divide(index);
      GridPoint point = taps.point<rank_of(L)>(number);
      point.item = channel;
      return point;
    } else {
      constexpr unsigned interleave = traits(L).interleave;
      GridPoint point = taps.point<rank_of(L)>(static_cast<int>(index / interleave));
      point.item = static_cast<int>(point.item * interleave + index % interleave);
      return point;
    }
  }
};

}  // namespace sabre::conv
