#ifdef __x86_64__

#include <immintrin.h>

#include "sabre/cpu/simd/tables.h"

namespace sabre::cpu {
namespace {

struct Avx2 {
  using Bits = __m256i;
  static constexpr int tile_vectors = 2;

  static Bits mask(int words) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(words), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  }
  static Bits load_words(const void* from, int words) {
    return _mm256_maskload_epi32(static_cast<const int*>(from), mask(words));
  }
  static void store_words(void* to, Bits bits, int words) {
    _mm256_maskstore_epi32(static_cast<int*>(to), mask(words), bits);
  }
};

}  // namespace

constinit const InstructionSet avx2 = make_instruction_set<Avx2>("avx2");

}  // namespace sabre::cpu

#endif
