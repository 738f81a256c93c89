#pragma once

#include "sabre/device/direct/config.h"
#include "sabre/device/fast_divisor.h"

namespace sabre::direct {

/// A pixel or a position in one of the images.
struct Place {
  int image = 0;
  Pixel pixel;
};

struct ImageSize {
  int height = 0;
  int width = 0;

  /// The number, among all images' pixels, of the one at `step` from `origin`; -1 outside its
  /// image.
  constexpr int number(const Place& origin, Pixel step) const {
    const unsigned row = static_cast<unsigned>(origin.pixel.row) + step.row;
    const unsigned column = static_cast<unsigned>(origin.pixel.column) + step.column;
    if (row >= static_cast<unsigned>(height) || column >= static_cast<unsigned>(width)) return -1;
    return static_cast<int>((origin.image * height + row) * width + column);
  }
};

/// The blocks of one slab are its workers, which take the tiles in turn. Blocks that run together
/// thus have neighbouring slabs and tiles, and share cache lines and halos in the L2.
struct Schedule {
  FastDivisor slabs;
  FastDivisor workers;  ///< No more than there are tiles.
  FastDivisor tiles_down;
  FastDivisor tiles_across;
  int tiles = 0;

  constexpr int turns(int worker) const { return workers.divide(tiles - 1 - worker).quotient + 1; }
  /// The first position of a worker's tile.
  constexpr Place origin(const Tiling& tiling, int worker, int turn) const {
    const auto [band, across] = tiles_across.divide(worker + turn * workers.value());
    const auto [image, down] = tiles_down.divide(band);
    return {image, {down * tiling.rows, across * tiling.columns}};
  }
};

struct Params {
  const void* source = nullptr;  ///< The images over which the filter slides.
  const void* other = nullptr;   ///< The filter; for wgrad, the output's gradient.
  ImageSize source_size;
  ImageSize result_size;
  Pixel margin;
  int chunks = 0;  ///< Of a pixel.
  Schedule schedule;
  OutputParams output;
  void* partial_filters =
      nullptr;  ///< For wgrad: each worker's f32 sums, laid out as the filter is.
};

/// The launch that ends wgrad. It takes the filter in runs of four elements.
struct AddingParams {
  const void* filters = nullptr;
  int parts = 0;
  int runs = 0;
  OutputParams output;
};

constexpr int adding_threads = 128;
constexpr int adders_per_run = 16;

}  // namespace sabre::direct
