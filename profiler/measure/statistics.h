#pragma once

#include <span>
#include <vector>

#include "sabre/profiler/measure/measurement.h"

namespace sabre {

/// These need at least one value.
double median(std::vector<double> values);

/// The interquartile range over the median.
double noise(std::vector<double> values);

/// From the times of rounds that ran both sides. The interval holds the true median with 98%
/// confidence; under seven rounds it is the whole range of the ratios, and less certain.
Speedup speedup(std::span<const double> vendor_ms, std::span<const double> our_ms);

}  // namespace sabre
