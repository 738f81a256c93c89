#pragma once

#include <cstdint>

namespace sabre {

/// How a matrix lies in memory. With leading dimension ld and interleave I, element (row, column)
/// is at
///   column:      row + column * ld
///   row:         row * ld + column
///   nk32, nk64:  (column / I) * ld + row * I + column % I
///   tk32, tk64:  (row / I) * ld + column * I + row % I
enum class Layout : uint8_t { column, row, nk32, nk64, tk32, tk64 };

struct LayoutTraits {
  Layout layout;
  const char* name;         ///< In flags and results.
  const char* kernel_name;  ///< In kernel names.
  bool column_major;        ///< The leading dimension steps between columns or groups of them.
  int interleave;
  Layout transposed;  ///< The layout under which the same memory holds the transpose.
};

/// In the order of the enumeration.
constexpr LayoutTraits layouts[] = {
    {Layout::column, "column", "n", true, 1, Layout::row},
    {Layout::row, "row", "t", false, 1, Layout::column},
    {Layout::nk32, "nk32", "n32", true, 32, Layout::tk32},
    {Layout::nk64, "nk64", "n64", true, 64, Layout::tk64},
    {Layout::tk32, "tk32", "t32", false, 32, Layout::nk32},
    {Layout::tk64, "tk64", "t64", false, 64, Layout::nk64},
};

constexpr LayoutTraits traits(Layout layout) { return layouts[static_cast<int>(layout)]; }

constexpr const char* name(Layout layout) { return traits(layout).name; }

constexpr bool is_interleaved(Layout layout) { return traits(layout).interleave > 1; }

/// The offset of an element, in elements. The reference has arithmetic of its own.
template <Layout L>
constexpr int64_t offset_of(int64_t row, int64_t column, int64_t ld) {
  constexpr LayoutTraits layout = traits(L);
  const int64_t strided = layout.column_major ? column : row;
  const int64_t along = layout.column_major ? row : column;
  return strided / layout.interleave * ld + along * layout.interleave + strided % layout.interleave;
}

}  // namespace sabre
