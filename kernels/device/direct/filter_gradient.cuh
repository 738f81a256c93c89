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
  static constexpr int halo_bytes = C.halo().bytes();

 public:
  __forceinline__ explicit FilterGradient(const Params& params) : params_(params), block_(params) {}

  __forceinline__ void run() {
    block_.start_first_tiles(*this);
    block_.take_turns(*this);
    store();
  }

  __forceinline__ void start(char* stage, Place tile) const {
    block_.start_halo(stage, tile);
    block_.template start_tile<C.results()>(stage + halo_bytes, params_.other, params_.result_size,
                                            tile);
  }

  __forceinline__ void multiply(uint32_t stage) {
    constexpr Config c = C;
    const int lane = block_.lane();
#pragma unroll 1
    for (int column = 0; column < c.tiling.columns; column += 2 * run_length) {
      const Pixel input = c.position(lane / 16, column + lane % 8);
      const Pixel output = c.position(lane / 8 % 2, column + lane % 8);
      add_strip(stage + c.term_offset(input, lane / 8 % 2, block_.warp()),
                stage + halo_bytes + c.results().offset(output, block_.warp()));
    }
  }

  void finish(Place /*tile*/) const {}

 private:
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
      partial[index] = reinterpret_cast<const Run*>(block_.stage(0))[own];
    });
  }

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
    auto* filter = reinterpret_cast<float*>(block_.stage(0));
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
  Block<C, gradient_layout(C)> block_;
  float sums_[C.down.taps][pairs][C.sums_per_instruction()] = {};
};

template <Config C>
__forceinline__ void sum_filter_gradient(const Params& params) {
  FilterGradient<C>(params).run();
}

}  // namespace sabre::direct
