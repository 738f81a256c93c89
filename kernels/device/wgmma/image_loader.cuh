// Loaders for a convolution. TMA gathers the image under each tap, so no im2col matrix is written.
#pragma once

#include <cstdint>

#include "sabre/device/wgmma/im2col.cuh"
#include "sabre/device/wgmma/matrix_loader.cuh"

namespace sabre::wgmma {

template <Config C>
__forceinline__ conv::GridPoint residue_of(const Params& params, int batch) {
  if constexpr (C.image.scatters) return params.window.residues.point<C.image.rank>(batch);
  return {};
}

/// fprop and dgrad: the pixels are rows or columns of the product, and each piece of a stage is a
/// run of channels of the image and of the filter, under one tap.
template <Config C>
class TapLoader {
  static constexpr int rank = C.image.rank;
  using ImageShare = Share<C, C.image.side>;

 public:
  __forceinline__ TapLoader(const Params& params, TileOrigin origin)
      : image_(params, origin),
        filter_(params, origin),
        runs_(params.window, residue_of<C>(params, origin.batch)),
        base_(params.window.base<rank>(image_.first + image_.first_line)) {}

  __forceinline__ void load(uint32_t stage, int step, Barrier done) const {
    constexpr int count = pieces(C);
#pragma unroll
    for (int piece = 0; piece < count; ++piece) {
      const ChannelRun run = runs_.run(step * count + piece, C.image.run);
      gather_box<rank, (ImageShare::tile.sharers > 1)>(image_.address(stage, piece, 0), image_.map,
                                                       base_, run, done, image_.mask);
      load_piece(filter_, stage, piece, {run.filter}, run.channel, done);
    }
  }

 private:
  ImageShare image_;
  Share<C, opposite(C.image.side)> filter_;
  ChannelRuns<rank> runs_;
  conv::GridPoint base_;
};

/// The same where a stage's taps share the rows of the image; its window has one tap of them.
template <Config C>
class RowLoader {
  static constexpr int rank = C.image.rank;

 public:
  __forceinline__ RowLoader(const Params& params, TileOrigin origin)
      : image_(params, origin),
        filter_(params, origin),
        runs_(params.window, {}),
        base_(params.window.base<rank>(image_.first)),
        filter_step_(params.window.axes[1].filter_step) {}

  __forceinline__ void load(uint32_t stage, int step, Barrier done) const {
    const ChannelRun run = runs_.run(step, C.image.run);
    load_rows<rank>(image_.address(stage, 0, 0), image_.map, base_, run, done);
#pragma unroll
    for (int piece = 0; piece < Constant<pieces(C)>{}; ++piece) {
      load_piece(filter_, stage, piece, {run.filter + piece * filter_step_}, run.channel, done);
    }
  }

 private:
  Share<C, C.image.side> image_;
  Share<C, opposite(C.image.side)> filter_;
  ChannelRuns<rank> runs_;
  conv::GridPoint base_;
  int filter_step_;
};

/// The image in wgrad: the pixels are the depth, and each slab of a tile is a run of channels under
/// one tap.
template <Config C>
class PixelLoader {
  static constexpr int rank = C.image.rank;
  using ImageShare = Share<C, C.image.side>;
  static constexpr int slabs = ImageShare::tile.slabs();

 public:
  __forceinline__ PixelLoader(const Params& params, TileOrigin origin)
      : window_(params.window), image_(params, origin) {
    const ChannelRuns<rank> all(params.window, {});
#pragma unroll
    for (int slab = 0; slab < slabs; ++slab) {
      runs_[slab] = all.run(image_.first / C.image.run + slab, C.image.run);
    }
  }

  __forceinline__ void load(uint32_t stage, int step, Barrier done) const {
    const conv::GridPoint base = window_.base<rank>(step * C.tile.k + image_.first_line);
#pragma unroll
    for (int slab = 0; slab < slabs; ++slab) {
      gather_box<rank, (ImageShare::tile.sharers > 1)>(image_.address(stage, 0, slab), image_.map,
                                                       base, runs_[slab], done, image_.mask);
    }
  }

 private:
  const Window& window_;
  ImageShare image_;
  ChannelRun runs_[slabs];
};

}  // namespace sabre::wgmma
