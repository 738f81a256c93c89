// Convolutions whose groups are too small for an implicit GEMM. A block keeps the filter of a slab
// of channels, or its gradient, in registers, and walks over tiles of the images. Each of its warps
// owns one chunk of the slab: the channels in 16 bytes of a pixel.
#pragma once

#include "sabre/device/direct/window.h"
#include "sabre/device/output.h"

namespace sabre::direct {

constexpr int lanes = 32;
constexpr int chunk_bytes = 16;
/// An instruction takes two runs of this many neighbouring positions.
constexpr int run_length = 8;

struct Pixel {
  int row = 0;
  int column = 0;
};

/// A rectangle of an image's slab in shared memory.
struct PixelTile {
  int rows = 0;
  int columns = 0;
  int chunks = 0;

  constexpr int pixels() const { return rows * columns; }
  /// An odd number of chunks, so that the pixels of a run lie in different banks.
  constexpr int pitch() const { return (chunks | 1) * chunk_bytes; }
  constexpr int offset(Pixel pixel, int chunk = 0) const {
    return (pixel.row * columns + pixel.column) * pitch() + chunk * chunk_bytes;
  }
  constexpr int bytes() const { return round_up(pixels() * pitch(), 128); }
};

/// What a kernel's name fixes.
struct Tiling {
  int rows = 0;     ///< Of positions. Even if there are 8 columns.
  int columns = 0;  ///< 8, or a multiple of 16.
  int chunks = 0;
  int stages = 0;
};

struct Config {
  Signature signature;
  Tiling tiling;
  Window down;
  Window across;
  int group = 1;  ///< Channels, both in and out.
  bool flipped = false;

  constexpr int threads() const { return tiling.chunks * lanes; }
  /// Tensor cores serve the 16-bit types. To them a chunk of several groups is one group, whose
  /// filter is block-diagonal.
  constexpr bool uses_tensor_cores() const { return bits(signature.a.element) == 16; }
  constexpr int chunk_channels() const { return full_alignment(signature.a.element); }
  constexpr int group_chunks() const { return ceil_div(group, chunk_channels()); }
  constexpr int sums_per_instruction() const { return uses_tensor_cores() ? 4 : 2; }

  /// The two runs lie side by side, or in a tile of one run's width, one above the other. Either
  /// way a warp takes them down a strip of rows, so that the rows of the filter share each load.
  constexpr bool stacks_runs() const { return tiling.columns == run_length; }
  constexpr int strip() const { return stacks_runs() ? tiling.rows / 2 : tiling.rows; }
  constexpr Pixel position(int run, int index) const {
    return stacks_runs() ? Pixel{run * strip(), index} : Pixel{0, run * run_length + index};
  }

  constexpr PixelTile halo() const {
    return {down.halo(tiling.rows), across.halo(tiling.columns), tiling.chunks};
  }
  /// The results of a tile; for wgrad, the gradient of the output.
  constexpr PixelTile results() const {
    return {tiling.rows * down.phases(), tiling.columns * across.phases(), tiling.chunks};
  }

  /// A term is what one chunk of the source gives through one tap of a row of the filter.
  constexpr int terms() const { return across.taps * group_chunks(); }
  constexpr int tap_of(int term) const { return term / group_chunks(); }
  /// The chunk that a term of the warp with this chunk reads.
  constexpr int chunk_of(int term, int own) const {
    return own - own % group_chunks() + term % group_chunks();
  }
  /// Where in the halo a position reads a term through the topmost tap.
  constexpr int term_offset(Pixel position, int term, int own) const {
    const int column = position.column * across.step() + across.offset(tap_of(term));
    return halo().offset({position.row * down.step(), column}, chunk_of(term, own));
  }
  /// From the first term to another, so many lines further down. Pairs of terms all lie alike, so
  /// this also leads from the second term to the second of the other's pair.
  constexpr int line_offset(int line, int term) const {
    return halo().offset({line, 0}) + term_offset({}, term, 0) - term_offset({}, 0, 0);
  }

  constexpr int taps() const { return down.taps * across.taps; }
  constexpr int filter_elements_per_chunk() const { return chunk_channels() * taps() * group; }
  /// The element of the slab's filter that joins input channel c to output channel k, if they are
  /// of one group.
  constexpr int filter_index(int k, int c, int row, int term) const {
    const int tap = row * across.taps + tap_of(term);
    return (k * taps() + (flipped ? taps() - 1 - tap : tap)) * group + c % group;
  }

  /// Unrounded results leave through shared memory, in planes of four sums a chunk. Planes start
  /// half the banks apart.
  constexpr int plane_bytes() const { return results().bytes() + 64; }
  constexpr int sum_offset(Pixel result, int chunk, int channel) const {
    return channel / 4 * plane_bytes() + results().offset(result, chunk) + channel % 4 * 4;
  }
};

struct SharedLayout {
  int stage_bytes = 0;
  int bytes = 0;
};

/// The stages hold halos. After them come first the filter and then the sums of each tile.
constexpr SharedLayout convolution_layout(const Config& config) {
  const int halo = config.halo().bytes();
  const int filter = config.tiling.chunks * config.taps() * config.group * chunk_bytes;
  const int sums = config.chunk_channels() / 4 * config.plane_bytes();
  return {halo, config.tiling.stages * halo + larger(filter, sums)};
}

/// A stage holds a halo and the output's gradient. At the end the filter's takes their place.
constexpr SharedLayout gradient_layout(const Config& config) {
  const int stage = config.halo().bytes() + config.results().bytes();
  const int sums = config.tiling.chunks * config.filter_elements_per_chunk() * 4;
  return {stage, larger(config.tiling.stages * stage, sums)};
}

}  // namespace sabre::direct
