// The epilogues for beta = 0, in which results are rounded before they leave the registers.
#pragma once

#include "sabre/device/wgmma/chunk_store.cuh"

namespace sabre::wgmma {

/// Values 2i and 2i + 1 of a fragment, scaled and rounded; `part` is 1 for the imaginary plane.
template <Config C, class Scale>
__forceinline__ ElementRun<C.signature.d.element, 2> rounded_pair(const Accumulator<C>& sums,
                                                                  Scale scale, int block, int part,
                                                                  int i) {
  using Pair = ElementRun<C.signature.d.element, 2>;
  using Value = Result<C.signature>;
  const Value first = scale(static_cast<Value>(sums.sum(block, 2 * i)));
  const Value second = scale(static_cast<Value>(sums.sum(block, 2 * i + 1)));
  if constexpr (planes(C) == 2) {
    return Pair::from(part == 0 ? Vector<float, 2>{first.real, second.real}
                                : Vector<float, 2>{first.imag, second.imag});
  } else {
    return Pair::from(Vector<Value, 2>{first, second});
  }
}

/// Stores each tile before the next one starts.
template <Config C>
class PackedEpilogue {
 public:
  __forceinline__ PackedEpilogue(const Params& params, char* staging, Consumer<C> consumer)
      : alpha_(params.output.alpha), chunks_(params, staging, consumer) {}

  void prepare(TileOrigin /*origin*/) {}
  void between_steps() {}
  void finish() { chunks_.finish(); }

  __forceinline__ void store(Accumulator<C>& sums, TileOrigin origin, int /*next_steps*/) {
    const auto scale = [&](auto sum) { return scalar<C.signature>(alpha_) * sum; };
#pragma unroll 1
    for (int chunk = 0; chunk < ChunkStore<C>::chunks; ++chunk) {
      sums.pin();  // Or every chunk is rounded ahead of the loop, for which there are no registers.
      chunks_.store(origin, chunk, [&](int block, int part, int i) {
        return rounded_pair(sums, scale, block, part, i);
      });
    }
  }

 private:
  const ScalarParam& alpha_;
  ChunkStore<C> chunks_;
};

/// Only rounds a tile, and stores it a chunk a step during the next tile's main loop, so that the
/// tensor cores hardly pause.
template <Config C>
class DeferredEpilogue {
  static constexpr int chunks = ChunkStore<C>::chunks;
  static constexpr int blocks = row_blocks(C);
  static constexpr int parts = planes(C);
  static constexpr int pairs = C.tile.n / 4;

 public:
  __forceinline__ DeferredEpilogue(const Params& params, char* staging, Consumer<C> consumer)
      : alpha_(params.output.alpha), chunks_(params, staging, consumer) {}

  void prepare(TileOrigin /*origin*/) {}
  void finish() { chunks_.finish(); }

  __forceinline__ void between_steps() {
    if (next_ < chunks) store_next_chunk();
  }

  /// `next_steps` is the length of the main loop that follows; what it cannot hide is stored now.
  __forceinline__ void store(Accumulator<C>& sums, TileOrigin origin, int next_steps) {
    if (alpha_.f32[0] == 1 && alpha_.f32[1] == 0) {
      round(sums, [](auto sum) { return sum; });
    } else {
      round(sums, [&](auto sum) { return scalar<C.signature>(alpha_) * sum; });
    }
    origin_ = origin;
    next_ = 0;
#pragma unroll 1
    while (chunks - next_ > next_steps) store_next_chunk();
  }

 private:
  template <class Scale>
  __forceinline__ void round(const Accumulator<C>& sums, Scale scale) {
#pragma unroll
    for (int i = 0; i < blocks * pairs; ++i) {
#pragma unroll
      for (int part = 0; part < parts; ++part) {
        waiting_[i / pairs][part][i % pairs] =
            rounded_pair(sums, scale, i / pairs, part, i % pairs);
      }
    }
  }

  __forceinline__ void store_next_chunk() {
    chunks_.store(origin_, next_++,
                  [&](int block, int part, int i) { return waiting_[block][part][i]; });
  }

  const ScalarParam& alpha_;
  ChunkStore<C> chunks_;
  ElementRun<C.signature.d.element, 2> waiting_[blocks][parts][pairs];
  TileOrigin origin_{};
  int next_ = chunks;
};

}  // namespace sabre::wgmma
