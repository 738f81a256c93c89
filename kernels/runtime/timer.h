#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sabre/core/device.h"

namespace sabre {

/// Work that a Timer has recorded and can replay. It must not outlive what the work refers to.
class Recording {
 public:
  virtual ~Recording() = default;
};

/// One replay of a recording.
struct Lap {
  double ms = 0;
  std::optional<double> clock_mhz;  ///< Of the multiprocessors, on a GPU.
};

/// Times work on one device, leaving out the host's cost of submitting it.
class Timer {
 public:
  virtual ~Timer() = default;

  /// Records what `work` puts on the stream, without running it.
  virtual std::unique_ptr<Recording> record(std::function<void(Stream)> work) = 0;
  /// Replays the recordings in order and waits for them. One may appear many times.
  virtual std::vector<Lap> replay(std::span<const Recording* const> recordings) = 0;
};

/// For a device whose work is done when the call returns.
std::unique_ptr<Timer> make_host_timer();

}  // namespace sabre
