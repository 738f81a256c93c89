#ifdef __x86_64__

#include <immintrin.h>

#include "sabre/cpu/simd/tables.h"

namespace sabre::cpu {
namespace {

struct Avx512 {
  using Bits = __m512i;
  static constexpr int tile_vectors = 4;

  static __mmask16 mask(int words) { return (1U << words) - 1; }
  static Bits load_words(const void* from, int words) {
    return _mm512_maskz_loadu_epi32(mask(words), from);
  }
  static void store_words(void* to, Bits bits, int words) {
    _mm512_mask_storeu_epi32(to, mask(words), bits);
  }
};

}  // namespace

constinit const InstructionSet avx512 = make_instruction_set<Avx512>("avx512");

}  // namespace sabre::cpu

#endif
