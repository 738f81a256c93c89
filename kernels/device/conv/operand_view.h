// How the tensors of a convolution appear as the operands of its implicit product. B is treated as
// its transpose, so that both have rows, which run along m or n, and a depth, which runs along k.
#pragma once

#include <cstdint>

#include "sabre/core/shared/signature.h"
#include "sabre/device/conv/tensor_strides.h"

namespace sabre::conv {

/// What the rows or the depth of an operand count.
enum class Index : uint8_t {
  channels,
  pixels,  ///< Of all images.
  taps,    ///< Each with every channel, in the order in which a filter holds them.
};

struct OperandView {
  Layout tensor = Layout::nhwc;
  Index rows = Index::channels;
  Index depth = Index::channels;
  Layout matrix = Layout::row;  ///< The matrix layout that has the same neighbours in memory.
  bool gathered = false;        ///< If not, the operand is a plain matrix in that layout.

  /// Whether a window slides over it, and so can reach into the padding.
  constexpr bool is_windowed() const { return rows != Index::channels && depth != Index::channels; }
};

/// Of a tensor whose channels run along the depth.
constexpr Layout depth_major(Layout tensor) {
  if (!is_interleaved(tensor)) return Layout::row;
  return traits(tensor).interleave == 32 ? Layout::nk32 : Layout::nk64;
}

constexpr OperandView view_of_a(const Signature& signature) {
  const Layout tensor = signature.a.layout;
  const bool first = is_channels_first(tensor);
  if (signature.kind == ProblemKind::wgrad) {
    return {tensor, Index::channels, Index::pixels, first ? Layout::row : Layout::column, first};
  }
  return {tensor, Index::pixels, Index::taps, first ? Layout::column : depth_major(tensor), true};
}

constexpr OperandView view_of_b(const Signature& signature) {
  const Layout tensor = signature.b.layout;
  if (signature.kind == ProblemKind::wgrad) {
    const Layout matrix = is_channels_first(tensor) ? Layout::row : Layout::column;
    return {tensor, Index::taps, Index::pixels, matrix, true};
  }
  const bool backward = signature.kind == ProblemKind::dgrad;
  return {tensor, Index::channels, Index::taps, backward ? Layout::column : depth_major(tensor),
          backward};
}

}  // namespace sabre::conv
