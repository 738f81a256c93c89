// The GPU memory through which the stopwatch kernels report. Shared with device code.
#pragma once

#include <cstdint>

namespace sabre {

/// Readings of the GPU's timer and of one multiprocessor's cycle counter, or their differences.
struct Stamp {
  uint64_t ns;
  uint64_t cycles;
};

struct StopwatchLap {
  uint64_t ns;
  Stamp on_one_sm;  ///< Zero when the multiprocessor that ended the lap did not see it start.
};

struct Stopwatch {
  static constexpr int max_laps = 512;
  static constexpr int max_sms = 1024;

  uint64_t lap_count;
  uint64_t started_ns;
  uint64_t stopped_ns;
  Stamp starts[max_sms];  ///< Each multiprocessor counts its own cycles.
  StopwatchLap laps[max_laps];
};

}  // namespace sabre
