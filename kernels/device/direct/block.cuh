#pragma once

#include <cstdint>

#include "sabre/device/dependent_launch.cuh"
#include "sabre/device/direct/params.h"
#include "sabre/device/multistage/copies.cuh"
#include "sabre/device/shared_address.cuh"

namespace sabre::direct {

/// A block's share of the work, and the way in which its tiles arrive in shared memory.
template <Config C, SharedLayout Shared>
class Block {
  static constexpr int stages = C.tiling.stages;

 public:
  __forceinline__ explicit Block(const Params& params) : params_(params) {
    const auto [worker, slab] = params.schedule.slabs.divide(static_cast<int>(blockIdx.x));
    worker_ = worker;
    first_chunk_ = slab * C.tiling.chunks;
    turns_ = params.schedule.turns(worker);
    allow_next_launch();
    wait_for_previous_launch();
  }

  static int lane() { return static_cast<int>(threadIdx.x % lanes); }
  static int warp() { return static_cast<int>(threadIdx.x / lanes); }
  /// What follows the stages in shared memory is stage number `stages`.
  static __forceinline__ char* stage(int number) {
    extern __shared__ __align__(128) char shared[];
    const int offset = number * Shared.stage_bytes;
    return shared + offset;
  }
  int worker() const { return worker_; }
  int first_chunk() const { return first_chunk_; }
  /// Fewer than the warps in a last slab that the channels do not fill.
  int chunks() const { return min(params_.chunks - first_chunk_, C.tiling.chunks); }

  /// Shares a tile among the threads: calls `visit(pixel, chunk, number)`, where the last is the
  /// pixel's number in the images, or -1 outside them.
  template <PixelTile Tile, class Visit>
  __forceinline__ void for_each_chunk(ImageSize size, Place origin, Visit visit) const {
    constexpr int pixels = Tile.pixels();
    const auto chunk = static_cast<int>(threadIdx.x % Tile.chunks);
    if (chunk >= chunks()) return;
#pragma unroll 1
    for (unsigned i = threadIdx.x / Tile.chunks; i < pixels; i += lanes) {
      const Pixel pixel{static_cast<int>(i / Tile.columns), static_cast<int>(i % Tile.columns)};
      visit(pixel, chunk, size.number(origin, pixel));
    }
  }

  /// Shares the slab's part of a filter among the threads: calls `visit(own, index)` for each
  /// chunk, with its number in that part and in the whole, which has `PerChunk` for each of a
  /// pixel's.
  template <int PerChunk, class Visit>
  __forceinline__ void for_each_filter_chunk(Visit visit) const {
    constexpr int threads = C.threads();
#pragma unroll 2
    for (auto i = static_cast<int>(threadIdx.x); i < chunks() * PerChunk; i += threads) {
      visit(i, int64_t{first_chunk_} * PerChunk + i);
    }
  }

  /// Starts to copy a tile, with zeros outside the image.
  template <PixelTile Tile>
  __forceinline__ void start_tile(char* to, const void* images, ImageSize size,
                                  Place origin) const {
    for_each_chunk<Tile>(size, origin, [&](Pixel pixel, int chunk, int number) {
      constexpr PixelTile tile = Tile;
      const int64_t index = int64_t{max(number, 0)} * params_.chunks + (first_chunk_ + chunk);
      multistage::start_copy<chunk_bytes>(shared_address(to) + tile.offset(pixel, chunk),
                                          reinterpret_cast<uint64_t>(images) + index * chunk_bytes,
                                          true, number < 0 ? 0 : chunk_bytes);
    });
  }

  __forceinline__ void start_halo(char* to, Place tile) const {
    constexpr Config c = C;
    const Pixel corner{tile.pixel.row * c.down.step() - params_.margin.row,
                       tile.pixel.column * c.across.step() - params_.margin.column};
    start_tile<C.halo()>(to, params_.source, params_.source_size, {tile.image, corner});
  }

  /// Fills the stages, each with one group of copies, through `work.start(stage, tile)`.
  template <class Work>
  __forceinline__ void start_first_tiles(Work& work) const {
#pragma unroll 1
    for (int turn = 0; turn < stages; ++turn) start_turn(work, turn);
  }

  /// For each tile, the warps that have a chunk call `work.multiply(stage)`, and when they are all
  /// done, every thread calls `work.finish(tile)`.
  template <class Work>
  __forceinline__ void take_turns(Work& work) const {
#pragma unroll 1
    for (int turn = 0; turn < turns_; ++turn) {
      multistage::wait_for_copies<stages - 1>();
      __syncthreads();
      if (warp() < chunks()) work.multiply(shared_address(stage(turn % stages)));
      __syncthreads();
      start_turn(work, turn + stages);
      work.finish(origin(turn));
    }
  }

 private:
  __forceinline__ Place origin(int turn) const {
    constexpr Tiling tiling = C.tiling;
    return params_.schedule.origin(tiling, worker_, turn);
  }

  template <class Work>
  __forceinline__ void start_turn(Work& work, int turn) const {
    if (turn < turns_) work.start(stage(turn % stages), origin(turn));
    multistage::group_copies();
  }

  const Params& params_;
  int worker_;
  int first_chunk_;
  int turns_;
};

}  // namespace sabre::direct
