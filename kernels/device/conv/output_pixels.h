// Which pixels the rows of D are in an fprop or a dgrad. Each batch of the implicit product is one
// residue of one group, the residues counting fastest. An fprop has a single residue.
#pragma once

#include "sabre/core/shared/integers.h"
#include "sabre/core/shared/signature.h"
#include "sabre/device/conv/tensor_strides.h"

namespace sabre::conv {

/// The rows of one batch.
struct BatchPixels {
  int group = 0;
  int count = 0;
  Lattice lattice;  ///< Its first point is the residue.
};

class OutputPixels {
 public:
  constexpr OutputPixels() = default;

  constexpr OutputPixels(ProblemKind direction, Layout layout, const ConvGeometry& geometry)
      : images_(geometry.n) {
    const bool backward = direction == ProblemKind::dgrad;
    const auto extent = backward ? &ConvAxis::input : &ConvAxis::output;
    strides_ = TensorStrides::packed(layout, geometry, extent, backward ? geometry.c : geometry.k);
    for (int axis = 0; axis < 3; ++axis) {
      const int length = geometry.axes[axis].*extent;
      const int residues = backward ? smaller(geometry.axes[axis].stride, length) : 1;
      residues_.extents[axis] = FastDivisor(residues);
      shorter_.extents[axis] = FastDivisor(length / residues);
      longer_.extents[axis] = FastDivisor(length / residues + (length % residues == 0 ? 0 : 1));
      longer_residues_[axis] = length % residues;
    }
  }

  /// Of each group. Those without pixels, where a stride exceeds the image, are left out.
  constexpr int residues() const {
    const auto& [depth, height, width] = residues_.extents;
    return depth.value() * height.value() * width.value();
  }

  /// No batch has more rows than the first.
  template <int Rank = 3>
  constexpr BatchPixels of_batch(int batch) const {
    const GridPoint residue = residues_.point<Rank>(batch);
    BatchPixels pixels{.group = residue.item, .count = images_};
    for (int axis = 3 - Rank; axis < 3; ++axis) {
      const Grid& grid = residue.at[axis] < longer_residues_[axis] ? longer_ : shorter_;
      pixels.lattice.grid.extents[axis] = grid.extents[axis];
      pixels.lattice.first[axis] = residue.at[axis];
      pixels.lattice.step[axis] = residues_.extents[axis].value();
      pixels.count *= grid.extents[axis].value();
    }
    return pixels;
  }

  /// Of C and D alike.
  constexpr const TensorStrides& strides() const { return strides_; }

 private:
  TensorStrides strides_;
  int images_ = 1;
  Grid residues_;
  /// Along each axis the first few residues have one position more than the others.
  int longer_residues_[3] = {};
  Grid longer_;
  Grid shorter_;
};

}  // namespace sabre::conv
