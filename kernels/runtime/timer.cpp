#include "sabre/runtime/timer.h"

#include <chrono>
#include <utility>

namespace sabre {
namespace {

struct HostRecording : Recording {
  explicit HostRecording(std::function<void(Stream)> recorded) : work(std::move(recorded)) {}

  std::function<void(Stream)> work;
};

class HostTimer : public Timer {
 public:
  std::unique_ptr<Recording> record(std::function<void(Stream)> work) override {
    return std::make_unique<HostRecording>(std::move(work));
  }

  std::vector<Lap> replay(std::span<const Recording* const> recordings) override {
    using Clock = std::chrono::steady_clock;
    std::vector<Lap> laps;
    for (const Recording* recording : recordings) {
      const Clock::time_point start = Clock::now();
      static_cast<const HostRecording*>(recording)->work(nullptr);
      const std::chrono::duration<double, std::milli> elapsed = Clock::now() - start;
      laps.push_back({.ms = elapsed.count()});
    }
    return laps;
  }
};

}  // namespace

std::unique_ptr<Timer> make_host_timer() { return std::make_unique<HostTimer>(); }

}  // namespace sabre
