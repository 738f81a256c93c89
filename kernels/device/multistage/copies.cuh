// The ways in which bytes leave global memory.
#pragma once

#include <cstdint>

#include "sabre/device/numbers.cuh"

namespace sabre::multistage {

/// If `wanted`, starts a copy of 4, 8 or 16 aligned bytes, of which only the first `valid` are read
/// and the rest become zeros. Only the widest copy can bypass the L1.
template <int Bytes>
__forceinline__ void start_copy(uint32_t to, uint64_t from, bool wanted, int valid = Bytes) {
  if constexpr (Bytes == 16) {
    asm volatile(
        "{ .reg .pred wanted; setp.ne.b32 wanted, %3, 0;"
        "  @wanted cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2; }"
        :
        : "r"(to), "l"(from), "r"(valid), "r"(wanted ? 1 : 0));
  } else {
    asm volatile(
        "{ .reg .pred wanted; setp.ne.b32 wanted, %3, 0;"
        "  @wanted cp.async.ca.shared.global.L2::128B [%0], [%1], %4, %2; }"
        :
        : "r"(to), "l"(from), "r"(valid), "r"(wanted ? 1 : 0), "n"(Bytes));
  }
}

/// Makes one group of the copies that this thread has started since the last call.
__forceinline__ void group_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Returns when all but the newest `Pending` groups of this thread have landed.
template <int Pending>
__forceinline__ void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

/// The word at `address` if it is `wanted`, and otherwise 0.
__forceinline__ uint32_t load_word(uint64_t address, bool wanted) {
  uint32_t word = 0;
  asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %2, 0; @wanted ld.global.b32 %0, [%1]; }"
               : "+r"(word)
               : "l"(address), "r"(wanted ? 1 : 0));
  return word;
}

/// The same for 4, 8 or 16 bits. The address of 4 counts nibbles.
template <int Bits>
__forceinline__ uint32_t load_narrow(uint64_t address, bool wanted) {
  if constexpr (Bits == 4) return load_narrow<8>(address / 2, wanted) >> address % 2 * 4 & 0xFU;
  uint32_t word = 0;
  asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %2, 0; @wanted ld.global.u%3 %0, [%1]; }"
               : "+r"(word)
               : "l"(address), "r"(wanted ? 1 : 0), "n"(larger(8, Bits)));
  return word;
}

/// `Words` words' worth of elements that may start at any nibble, so its addresses count nibbles.
/// It loads the aligned words that hold them, and shifts them into place when they are needed.
template <int Words>
class ShiftedRun {
 public:
  /// Reads no word that has none of the first `valid_bits`.
  __forceinline__ void load(uint64_t address, int valid_bits) {
    shift_ = static_cast<int>(address % 8) * 4;
    const int end = valid_bits > 0 ? shift_ + valid_bits : 0;
#pragma unroll
    for (int i = 0; i <= Words; ++i)
      words_[i] = load_word(address / 8 * 4 + sizeof(uint32_t) * i, 32 * i < end);
  }

  /// The same for a whole run that is aligned to 16 bytes.
  __forceinline__ void load_aligned(uint64_t address, bool wanted) {
    shift_ = 0;
    asm volatile(
        "{ .reg .pred wanted; setp.ne.b32 wanted, %5, 0;"
        "  @wanted ld.global.L2::128B.v4.b32 {%0, %1, %2, %3}, [%4]; }"
        : "=r"(words_[0]), "=r"(words_[1]), "=r"(words_[2]), "=r"(words_[3])
        : "l"(address), "r"(wanted ? 1 : 0));
  }

  /// What was loaded, with zeros after the first `valid_bits`.
  __forceinline__ Vector<uint32_t, Words> value(int valid_bits) const {
    Vector<uint32_t, Words> result;
#pragma unroll
    for (int i = 0; i < Words; ++i) {
      const int kept = min(max(valid_bits - 32 * i, 0), 32);
      const uint32_t mask = kept == 32 ? ~0U : (1U << kept) - 1;
      result[i] = __funnelshift_r(words_[i], words_[i + 1], shift_) & mask;
    }
    return result;
  }

 private:
  uint32_t words_[Words + 1] = {};
  int shift_ = 0;
};

}  // namespace sabre::multistage
