#include "sabre/profiler/measure/statistics.h"

#include <algorithm>
#include <cmath>

namespace sabre {
namespace {

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  const size_t above = std::min(below + 1, sorted.size() - 1);
  return std::lerp(sorted[below], sorted[above], position - std::floor(position));
}

/// How many of `count` sorted values lie beyond each end of the median's interval. Each value
/// falls below the true median with even odds, so the number that do is binomial.
size_t values_outside_interval(size_t count) {
  constexpr double risk_at_each_end = 0.01;
  const auto n = static_cast<double>(count);
  double log_chance = -n * std::log(2.0);
  double tail = std::exp(log_chance);
  for (size_t outside = 0;; ++outside) {
    const auto k = static_cast<double>(outside);
    log_chance += std::log((n - k) / (k + 1));
    tail += std::exp(log_chance);
    if (tail > risk_at_each_end) return outside;
  }
}

}  // namespace

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return quantile(values, 0.5);
}

double noise(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (quantile(values, 0.75) - quantile(values, 0.25)) / quantile(values, 0.5);
}

Speedup speedup(std::span<const double> vendor_ms, std::span<const double> our_ms) {
  std::vector<double> ratios;
  for (size_t i = 0; i < our_ms.size(); ++i) ratios.push_back(vendor_ms[i] / our_ms[i]);
  std::sort(ratios.begin(), ratios.end());
  const size_t outside = values_outside_interval(ratios.size());
  return {.median = quantile(ratios, 0.5),
          .low = ratios[outside],
          .high = ratios[ratios.size() - 1 - outside]};
}

}  // namespace sabre
