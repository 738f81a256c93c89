#pragma once

#include <cstdint>

#include "sabre/device/numbers.cuh"

namespace sabre {

/// 16 bytes.
using Chunk = Vector<uint32_t, 4>;

/// Up to 16 bytes from any address, read as the one or two aligned chunks that hold them. The
/// loads start on construction and are first needed by `value`, so several can be in flight.
class UnalignedChunk {
 public:
  UnalignedChunk() = default;

  __forceinline__ UnalignedChunk(const char* address, int bytes)
      : skew_(static_cast<int>(reinterpret_cast<uint64_t>(address) % 16)) {
    const auto* aligned = reinterpret_cast<const Chunk*>(address - skew_);
    halves_[0] = aligned[0];
    if (skew_ + bytes > 16) halves_[1] = aligned[1];
  }

  /// What follows the bytes that were asked for is unspecified.
  __forceinline__ Chunk value() const {
    // Registers cannot be indexed at run time, so the words move down by two, then by one.
    uint32_t words[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) words[i] = halves_[i / 4][i % 4];
#pragma unroll
    for (int i = 0; i < 6; ++i) words[i] = (skew_ & 8) != 0 ? words[i + 2] : words[i];
#pragma unroll
    for (int i = 0; i < 5; ++i) words[i] = (skew_ & 4) != 0 ? words[i + 1] : words[i];
    Chunk chunk;
#pragma unroll
    for (int i = 0; i < 4; ++i) chunk[i] = __funnelshift_r(words[i], words[i + 1], 8 * skew_);
    return chunk;
  }

 private:
  Chunk halves_[2] = {};
  int skew_ = 0;
};

}  // namespace sabre
