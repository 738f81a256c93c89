#pragma once

#include <cstdint>

#include "sabre/device/dependent_launch.cuh"
#include "sabre/device/direct/params.h"
#include "sabre/device/output.cuh"

namespace sabre::direct {

/// There are many parts and few elements, so the parts of each run are shared among lanes.
template <Signature S>
__forceinline__ void add_partial_filters(const AddingParams& params) {
  constexpr int runs_per_warp = lanes / adders_per_run;
  using Run = Vector<float, 4>;
  const auto lane = static_cast<int>(threadIdx.x % lanes);
  const auto warp = static_cast<int>(blockIdx.x * (adding_threads / lanes) + threadIdx.x / lanes);
  const int run = warp * runs_per_warp + lane % runs_per_warp;
  const int parts = run < params.runs ? params.parts : 0;
  allow_next_launch();
  wait_for_previous_launch();

  Run sums = {};
#pragma unroll 8
  for (int part = lane / runs_per_warp; part < parts; part += adders_per_run) {
    const Run read = static_cast<const Run*>(params.filters)[int64_t{part} * params.runs + run];
#pragma unroll
    for (int i = 0; i < 4; ++i) sums[i] += read[i];
  }
#pragma unroll
  for (int apart = runs_per_warp; apart < lanes; apart *= 2) {
#pragma unroll
    for (int i = 0; i < 4; ++i) sums[i] += __shfl_xor_sync(~0U, sums[i], apart);
  }
  if (run >= params.runs || lane >= runs_per_warp) return;
  // The filter is packed, so it can be taken as one line.
  const Output<S> output(params.output, 0);
  output.store(0, 4 * run, sums, output.template load<4>(0, 4 * run));
}

}  // namespace sabre::direct
