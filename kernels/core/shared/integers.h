// Headers in this folder are shared with device code: NVRTC compiles them, and has no standard
// library beyond the <cstdint> that the runtime supplies.
#pragma once

#include <cstdint>

namespace sabre {

template <class T>
constexpr T ceil_div(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T value, T multiple) {
  return ceil_div(value, multiple) * multiple;
}

template <class T>
constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

constexpr bool is_power_of_two(int64_t value) { return value > 0 && (value & (value - 1)) == 0; }

/// Extents along the three axes of a matrix product: a tile, a cluster, an instruction.
struct Shape {
  int m = 1;
  int n = 1;
  int k = 1;

  constexpr int count() const { return m * n * k; }
  constexpr bool operator==(const Shape&) const = default;
};

constexpr Shape transposed(Shape shape) { return {shape.n, shape.m, shape.k}; }

}  // namespace sabre
