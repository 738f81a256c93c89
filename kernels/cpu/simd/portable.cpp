#include <cstring>

#include "sabre/cpu/simd/tables.h"

namespace sabre::cpu {
namespace {

/// 16-byte vectors, which the compiler maps to NEON, SSE2 or scalars.
struct Portable {
  using Bits [[gnu::vector_size(16)]] = int32_t;
#ifdef __aarch64__
  static constexpr int tile_vectors = 4;
#else
  static constexpr int tile_vectors = 2;
#endif

  static Bits load_words(const void* from, int words) {
    Bits bits = {};
    std::memcpy(&bits, from, words * sizeof(int32_t));
    return bits;
  }
  static void store_words(void* to, Bits bits, int words) {
    std::memcpy(to, &bits, words * sizeof(int32_t));
  }
};

}  // namespace

constinit const InstructionSet portable = make_instruction_set<Portable>("portable");

}  // namespace sabre::cpu
