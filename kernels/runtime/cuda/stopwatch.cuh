// The first and last kernels of a timed graph.
#pragma once

#include "sabre/runtime/cuda/stopwatch.h"

namespace sabre {

__forceinline__ Stamp read_stamp() {
  Stamp stamp;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(stamp.ns)::"memory");
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(stamp.cycles)::"memory");
  return stamp;
}

__forceinline__ uint32_t this_sm() {
  uint32_t id;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

/// One thread on every multiprocessor, since `stop_lap` may land on any of them.
extern "C" __global__ void start_lap(Stopwatch* watch) {
  const Stamp now = read_stamp();
  watch->starts[this_sm()] = now;
  if (blockIdx.x == 0) watch->started_ns = now.ns;
}

/// One thread.
extern "C" __global__ void stop_lap(Stopwatch* watch) {
  const Stamp now = read_stamp();
  const Stamp start = watch->starts[this_sm()];
  StopwatchLap lap{.ns = now.ns - watch->started_ns};
  if (start.ns > watch->stopped_ns) lap.on_one_sm = {now.ns - start.ns, now.cycles - start.cycles};
  watch->laps[watch->lap_count++] = lap;
  watch->stopped_ns = now.ns;
}

}  // namespace sabre
