#pragma once

#include <cstdint>

namespace sabre::reference {

/// The finaliser of SplitMix64: a bijection in which every bit of the input moves every other.
inline uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// The random bits at one position of a stream, so that any thread can make any element.
inline uint64_t random_bits(uint64_t stream, uint64_t position) {
  return scramble(stream + (position + 1) * 0x9e3779b97f4a7c15);
}

/// Uniform in [0, 1).
inline double unit_interval(uint64_t bits) {
  return static_cast<double>(static_cast<int64_t>(bits >> 11)) * 0x1p-53;
}

/// Close to a standard normal, as the sum of twelve uniform numbers. Logarithms and cosines would
/// differ in their last bit between the host and a GPU.
inline double bell_curve(uint64_t bits) {
  double sum = -6;
  for (int i = 0; i < 12; ++i) sum += unit_interval(random_bits(bits, i));
  return sum;
}

}  // namespace sabre::reference
