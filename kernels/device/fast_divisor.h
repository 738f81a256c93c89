#pragma once

#include <cstdint>

namespace sabre {

/// Divides numbers from 0 to 2^31 - 1 by a constant that the host prepares, with one multiplication
/// in place of the GPU's twenty instructions.
class FastDivisor {
 public:
  constexpr FastDivisor() : FastDivisor(1) {}

  constexpr explicit FastDivisor(int divisor) : divisor_(divisor) {
    while ((int64_t{1} << (shift_ - 31)) < divisor) ++shift_;
    multiplier_ = static_cast<uint32_t>(((uint64_t{1} << shift_) + divisor - 1) / divisor);
  }

  struct Result {
    int quotient;
    int remainder;
  };

  constexpr Result divide(int value) const {
    const auto quotient =
        static_cast<int>(uint64_t{static_cast<uint32_t>(value)} * multiplier_ >> shift_);
    return {quotient, value - quotient * divisor_};
  }

  constexpr int value() const { return divisor_; }

 private:
  int divisor_;
  int shift_ = 31;
  uint32_t multiplier_ = 0;
};

}  // namespace sabre
