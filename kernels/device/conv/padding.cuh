#pragma once

#include <cstdint>

#include "sabre/device/conv/padding.h"
#include "sabre/device/dependent_launch.cuh"
#include "sabre/device/output.cuh"

namespace sabre::conv {

template <int ElementBytes>
__forceinline__ void pad(const PadParams& params) {
  using Element = Choose<ElementBytes == 1, uint8_t, Choose<ElementBytes == 2, uint16_t, uint32_t>>;
  constexpr int per_chunk = 16 / ElementBytes;
  allow_next_launch();
  wait_for_previous_launch();
  const int beyond_first = static_cast<int>(blockIdx.x) - params.jobs[0].blocks;
  const PadJob& job = params.jobs[beyond_first < 0 ? 0 : 1];
  const int block = beyond_first < 0 ? static_cast<int>(blockIdx.x) : beyond_first;
  const int number = block * padding_threads + static_cast<int>(threadIdx.x);
  const auto [row, chunk] = job.chunks_per_row.divide(number);
  if (row >= job.rows.rows) return;

  const int64_t row_length = int64_t{job.rows.pixels.value()} * job.rows.channels.value();
  const Element* from = static_cast<const Element*>(job.from) + row * row_length;
  Vector<Element, per_chunk> elements;
#pragma unroll
  for (int i = 0; i < per_chunk; ++i) {
    const int source = job.rows.source_of(chunk * per_chunk + i);
    elements[i] = source < 0 ? 0 : from[source];
  }
  static_cast<Vector<Element, per_chunk>*>(job.to)[number] = elements;
}

template <Signature S>
__forceinline__ void crop(const CropParams& params) {
  allow_next_launch();
  wait_for_previous_launch();
  const int number = static_cast<int>(blockIdx.x * padding_threads + threadIdx.x);
  const auto [tap, channel] = params.rows.channels.divide(number);
  const auto [row, pixel] = params.rows.pixels.divide(tap);
  if (row >= params.rows.rows) return;
  const float sum =
      params.sums[int64_t{row} * params.rows.pitch + params.rows.place_of(pixel, channel)];
  const Output<S> output(params.output, 0);
  output.store(tap, channel, Vector<float, 1>{sum}, output.template load<1>(tap, channel));
}

}  // namespace sabre::conv
