#pragma once

#include <cstdint>

namespace sabre {

/// How a matrix lies in memory. With leading dimension ld and interleave I, element (row, column)
/// is at
///   column:      row + column * ld
///   row:         row * ld + column
///   nk32, nk64:  (column / I) * ld + row * I + column % I
///   tk32, tk64:  (row / I) * ld + column * I + row % I
/// A convolution's tensor is matrices of pixels by channels. A filter takes the name of the
/// activation's layout, with k for n and its taps for the pixels, unless it is interleaved: then it
/// is one matrix whose rows count k first and the taps after.
enum class Layout : uint8_t {
  column,
  row,
  nk32,
  nk64,
  tk32,
  tk64,
  nhwc,
  ndhwc,
  nchw,
  ncdhw,
  nc32hw32,
  nc64hw64,
  c32rsk32,
  c64rsk64,
};

struct LayoutTraits {
  Layout layout;
  const char* name;         ///< In flags and results.
  const char* kernel_name;  ///< In kernel names.
  bool column_major;        ///< The leading dimension steps between columns or groups of them.
  int interleave;
  Layout transposed;             ///< The layout under which the same memory holds the transpose.
  int spatial_rank = 0;          ///< 0 for a plain matrix.
  bool matrix_per_item = false;  ///< Each image, or each k of a filter, is a matrix of its own.
};

/// In the order of the enumeration.
constexpr LayoutTraits layouts[] = {
    {Layout::column, "column", "n", true, 1, Layout::row},
    {Layout::row, "row", "t", false, 1, Layout::column},
    {Layout::nk32, "nk32", "n32", true, 32, Layout::tk32},
    {Layout::nk64, "nk64", "n64", true, 64, Layout::tk64},
    {Layout::tk32, "tk32", "t32", false, 32, Layout::nk32},
    {Layout::tk64, "tk64", "t64", false, 64, Layout::nk64},
    {Layout::nhwc, "nhwc", "nhwc", false, 1, Layout::column, 2},
    {Layout::ndhwc, "ndhwc", "ndhwc", false, 1, Layout::column, 3},
    {Layout::nchw, "nchw", "nchw", true, 1, Layout::row, 2, true},
    {Layout::ncdhw, "ncdhw", "ncdhw", true, 1, Layout::row, 3, true},
    {Layout::nc32hw32, "nc32hw32", "nc32hw32", true, 32, Layout::tk32, 2, true},
    {Layout::nc64hw64, "nc64hw64", "nc64hw64", true, 64, Layout::tk64, 2, true},
    {Layout::c32rsk32, "c32rsk32", "c32rsk32", true, 32, Layout::tk32, 2},
    {Layout::c64rsk64, "c64rsk64", "c64rsk64", true, 64, Layout::tk64, 2},
};

constexpr LayoutTraits traits(Layout layout) { return layouts[static_cast<int>(layout)]; }

constexpr const char* name(Layout layout) { return traits(layout).name; }

constexpr bool is_interleaved(Layout layout) { return traits(layout).interleave > 1; }

constexpr bool is_channels_last(Layout layout) {
  return layout == Layout::nhwc || layout == Layout::ndhwc;
}

/// The offset of an element, in elements. The reference has arithmetic of its own.
template <Layout L>
constexpr int64_t offset_of(int64_t row, int64_t column, int64_t ld) {
  constexpr LayoutTraits layout = traits(L);
  const int64_t strided = layout.column_major ? column : row;
  const int64_t along = layout.column_major ? row : column;
  return strided / layout.interleave * ld + along * layout.interleave + strided % layout.interleave;
}

}  // namespace sabre
