#include "sabre/cpu/conv/window.h"

#include "sabre/core/shared/integers.h"

namespace sabre::cpu {
namespace {

using Point = std::array<int64_t, ConvGeometry::rank>;

/// Takes a point of a grid off the low end of `number`.
Point take_point(int64_t& number, const Window& window, int64_t WindowAxis::*extent) {
  Point point = {};
  for (size_t axis = point.size(); axis-- > 0;) {
    const int64_t size = window.axes[axis].*extent;
    if (size == 1) continue;  // Most are, and dividing is slow.
    point[axis] = number % size;
    number /= size;
  }
  return point;
}

/// Consecutive places that lie evenly spaced in memory: along an image's width, or across filters.
struct Strip {
  int64_t item = 0;
  Point start;
  int64_t length = 0;
};

Strip strip_from(const Window& window, int64_t group, int64_t place) {
  if (window.is_filter) {
    const int64_t item = place % window.items;
    place /= window.items;
    return {group * window.items + item, take_point(place, window, &WindowAxis::places),
            window.items - item};
  }
  const Point start = take_point(place, window, &WindowAxis::places);
  return {place, start, window.axes[2].places - start[2]};
}

/// The places of a strip at which a tap is inside the tensor.
struct Inside {
  int64_t skipped = 0;
  int64_t count = 0;
  int64_t pixel = 0;  ///< Of the first, within its item.
};

Inside inside(const Window& window, const Strip& strip, int64_t tap) {
  const Point taps = take_point(tap, window, &WindowAxis::taps);
  Inside result{.count = strip.length};
  for (size_t i = 0; i < taps.size(); ++i) {
    const WindowAxis& axis = window.axes[i];
    int64_t at = axis.first + strip.start[i] * axis.place_step + taps[i] * axis.tap_step;
    if (i + 1 == taps.size() && !window.is_filter) {
      const auto places_before = [&](int64_t bound) {
        return std::min(ceil_div(std::max<int64_t>(bound - at, 0), axis.place_step), strip.length);
      };
      result.skipped = places_before(0);
      result.count = places_before(axis.extent) - result.skipped;
      at += result.skipped * axis.place_step;
    }
    if (at < 0 || at >= axis.extent) return {};
    result.pixel = result.pixel * axis.extent + at;
  }
  return result;
}

/// In elements. Channels lie in runs, which are the tensor's `ld` apart.
struct Spacing {
  int64_t run = 0;
  int64_t pixel = 0;
  int64_t item = 0;
};

Spacing spacing_of(const Window& window) {
  const Matrix& tensor = window.tensor;
  const LayoutTraits layout = traits(tensor.format.layout);
  const int64_t run = layout.column_major ? layout.interleave : tensor.columns;
  if (layout.matrix_per_item) return {run, run, tensor.batch_stride};
  if (layout.interleave > 1) return {run, window.items * run, run};
  return {run, run, window.axes[0].extent * window.axes[1].extent * window.axes[2].extent * run};
}

}  // namespace

void WindowAccess::for_each_runs(const Block& block,
                                 const std::function<void(const Runs&, int64_t)>& visit) const {
  const Block lines =
      along_rows() ? block : Block{block.batch, block.column, block.row, block.columns, block.rows};
  const Spacing spacing = spacing_of(window_);
  const int64_t first_channel = window_.is_filter ? 0 : block.batch * window_.channels;
  const int64_t step =
      window_.is_filter ? spacing.item : window_.axes[2].place_step * spacing.pixel;
  Runs runs{.element = traits(window_.tensor.format.element).part,
            .stride = parts() * step,
            .buffer_stride = parts() * lines.columns};

  const auto visit_tap = [&](const Strip& strip, int64_t line, int64_t tap) {
    const auto [skipped, count, pixel] = inside(window_, strip, tap);
    if (count == 0) return;
    runs.count = count;
    const int64_t pixel_offset = strip.item * spacing.item + pixel * spacing.pixel;
    const int64_t tap_start = tap * window_.channels - lines.column;
    const int64_t end = std::min(tap_start + window_.channels, lines.columns);
    for (int64_t column = std::max<int64_t>(tap_start, 0); column < end;) {
      const int64_t channel = first_channel + column - tap_start;
      const int64_t within = channel % spacing.run;
      const int64_t length = std::min(end - column, spacing.run - within);
      runs.offset = parts() * (pixel_offset + channel / spacing.run * window_.tensor.ld + within);
      runs.length = parts() * length;
      visit(runs, (line + skipped) * runs.buffer_stride + parts() * column);
      column += length;
    }
  };

  const int64_t end_tap = ceil_div(lines.column + lines.columns, window_.channels);
  for (int64_t line = 0; line < lines.rows;) {
    Strip strip = strip_from(window_, block.batch, lines.row + line);
    strip.length = std::min(strip.length, lines.rows - line);
    for (int64_t tap = lines.column / window_.channels; tap < end_tap; ++tap) {
      visit_tap(strip, line, tap);
    }
    line += strip.length;
  }
}

}  // namespace sabre::cpu
