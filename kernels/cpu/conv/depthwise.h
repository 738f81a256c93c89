// Depthwise convolutions. A group is too narrow for the engine's vectors, so here they run across
// the groups, and multiply element by element.
#pragma once

#include <array>

#include "sabre/core/shared/integers.h"
#include "sabre/cpu/conv/products.h"

namespace sabre::cpu {

template <class T>
class Depthwise {
 public:
  Depthwise(const Routines<T>& routines, const WindowProduct& product, const Loader<T>& left,
            const Loader<T>& right, const Store<T>& result)
      : routines_(routines), product_(product), left_(left), right_(right), result_(result) {}

  void run(int max_threads) const {
    const bool is_wgrad = product_.result.is_filter;
    const int64_t across = ceil_div(channels(), block_channels);
    const int64_t down = is_wgrad ? product_.left.taps() : ceil_div(places(), block_places);
#pragma omp parallel for num_threads(max_threads) if (across * down > 1)
    for (int64_t task = 0; task < across * down; ++task) {
      const int64_t channel = task % across * block_channels;
      const int64_t width = std::min(block_channels, channels() - channel);
      if (is_wgrad) {
        sum_over_places(task / across, channel, width);
      } else {
        sum_over_taps(task / across * block_places, channel, width);
      }
    }
  }

 private:
  /// Two such blocks fit in the L1 cache.
  static constexpr int64_t block_channels = 128;
  static constexpr int64_t block_places = 28;
  using Line = std::array<T, block_channels>;
  using Buffer = std::array<T, block_places * block_channels>;

  int64_t channels() const { return product_.right.channels; }
  int64_t places() const { return product_.right.places(); }

  void sum_over_taps(int64_t place, int64_t channel, int64_t width) const {
    const int64_t count = std::min(block_places, places() - place);
    Buffer sums = {};
    Buffer pixels;
    Line weights;
    for (int64_t tap = 0; tap * channels() < product_.size.k; ++tap) {
      const int64_t k = tap * channels() + channel;
      const T* x = right_.load({0, place, k, count, width}, pixels.data()).data;
      const T* y = left_.load({0, 0, k, 1, width}, weights.data()).data;
      for (int64_t i = 0; i < count; ++i) {
        routines_.multiply_each(x + i * width, y, width, &sums[i * width]);
      }
    }
    result_.store({0, channel, place, width, count}, sums.data(), width);
  }

  void sum_over_places(int64_t tap, int64_t channel, int64_t width) const {
    const int64_t element = tap * channels() + channel;
    Line sums = {};
    Buffer inputs;
    Buffer outputs;
    for (int64_t place = 0; place < places(); place += block_places) {
      const int64_t count = std::min(block_places, places() - place);
      const T* x = left_.load({0, element, place, width, count}, inputs.data()).data;
      const T* y = right_.load({0, channel, place, width, count}, outputs.data()).data;
      for (int64_t i = 0; i < count; ++i) {
        routines_.multiply_each(x + i * width, y + i * width, width, sums.data());
      }
    }
    result_.store({0, 0, element, 1, width}, sums.data(), 1);
  }

  const Routines<T>& routines_;
  const WindowProduct& product_;
  const Loader<T>& left_;
  const Loader<T>& right_;
  const Store<T>& result_;
};

}  // namespace sabre::cpu
