// wgrad. An instruction's rows are two terms' input channels, its columns the warp's output
// channels, and its depth positions. A second launch adds up the workers' sums in a fixed order.
#pragma once

#include <cstdint>

#include "sabre/device/direct/block.cuh"
#include "sabre/device/direct/instructions.cuh"
#include "sabre/device/output.cuh"

namespace sabre::direct {

template <Config C>
class FilterGradient {
  static constexpr bool tensor_cores = C.uses_tensor_cores();
  static constexpr int channels = C.chunk_channels();
  static constexpr int terms = C.terms();
  /// An odd term is paired with what lies beyond it in the stage, whose sums are dropped.
  static constexpr int pairs = ceil_div(terms, 2);
  static constexpr int strip = C.strip();
  static constexpr int stage_bytes = gradient_layout(C).stage_bytes;
  static constexpr int halo_bytes = C.halo().bytes();

 public:
  __forceinline__ FilterGradient(const Params& params, const Block<C>& block, char* shared)
      : params_(params), block_(block), shared_(shared) {}

  __forceinline__ void start(int stage, Place tile) const {
    char* to = shared_ + stage * stage_bytes;
    block_.start_halo(to, tile);
    block_.template start_tile<C.results()>(to + halo_bytes, params_.other, params_.result_size,
                                            tile);
  }

  __forceinline__ void multiply(int stage) {
    constexpr Config c = C;
    const int lane = block_.lane();
    const uint32_t base = shared_address(shared_) + stage * stage_bytes;
#pragma unroll 1
    for (int column = 0; column < c.tiling.columns; column += 2 * run_length) {
      const Pixel input = c.position(lane / 16, column + lane % 8);
      const Pixel output = c.position(lane / 8 % 2, column + lane % 8);
      add_strip(base + c.term_offset(input, lane / 8 % 2, block_.warp()),
                base + halo_bytes + c.results().offset(output, block_.warp()));
    }
  }

  void finish(Place /*tile*/) const {}

  /// Puts the sums in the filter's order in shared memory, and copies them to the workspace.
  __forceinline__ void store() const {
    using Run = Vector<float, 4>;
    constexpr int runs = C.filter_elements_per_chunk() / 4;
#pragma unroll
    for (int i = 0; i < C.down.taps * terms; ++i) leave_sums(i / terms, i % terms);
    __syncthreads();
    Run* partial = static_cast<Run*>(params_.partial_filters) +
                   int64_t{block_.worker()} * params_.chunks * runs;
    block_.template for_each_filter_chunk<runs>([&](int own, int64_t index) {
      partial[index] = reinterpret_cast<const Run*>(shared_)[own];
    });
  }

 private:
  __forceinline__ void add_strip(uint32_t halo, uint32_t gradient) {
    constexpr Config c = C;
    constexpr int lines = C.down.halo(strip);
    uint32_t outputs[strip][2];
#pragma unroll
    for (int line = 0; line < lines; ++line) {
      hold_back_loads();
      if (const int row = c.down.reader(line, 0, strip); row >= 0) {
        load_matrices<tensor_cores>(outputs[row][0], outputs[row][1],
                                    gradient + c.results().offset({row, 0}));
      }
#pragma unroll
      for (int pair = 0; pair < pairs; ++pair) {
        uint32_t inputs[4];
        load_matrices<tensor_cores>(inputs[0], inputs[1], inputs[2], inputs[3],
                                    halo + c.line_offset(line, 2 * pair));
#pragma unroll
        for (int tap = 0; tap < c.down.taps; ++tap) {
          const int row = c.down.reader(line, tap, strip);
          if (row >= 0) multiply_add<c.signature.a.element>(sums_[tap][pair], inputs, outputs[row]);
        }
      }
    }
  }

  __forceinline__ void leave_sums(int row, int term) const {
    constexpr Config c = C;
    const auto& sums = sums_[row][term / 2];
    auto* filter = reinterpret_cast<float*>(shared_);
    const int lane = block_.lane();
    if constexpr (tensor_cores) {
      const int from = c.chunk_of(term, block_.warp()) * channels + lane / 4;
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        const int to = block_.warp() * channels + lane % 4 * 2 + i;
        if (from / c.group != to / c.group) continue;
        filter[c.filter_index(to, from, row, term)] = sums[term % 2 * 2 + i];
      }
    } else {
      float sum = sums[term % 2];
#pragma unroll
      for (int apart = channels; apart < lanes; apart *= 2) sum += __shfl_xor_sync(~0U, sum, apart);
      const int channel = block_.warp() * channels + lane;
      if (lane < channels) filter[c.filter_index(channel, channel, row, term)] = sum;
    }
  }

  const Params& params_;
  const Block<C>& block_;
  char* shared_;
  float sums_[C.down.taps][pairs][C.sums_per_instruction()] = {};
};

template <Config C>
__forceinline__ void sum_filter_gradient(const Params& params) {
  extern __shared__ __align__(128) char shared[];
  const Block<C> block(params);
  FilterGradient<C> gradient(params, block, shared);
  block.start_first_tiles(gradient);
  block.take_turns(gradient);
  gradient.store();
}

}  // namespace sabre::direct
