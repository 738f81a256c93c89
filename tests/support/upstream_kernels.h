// 2.x kernels that published scripts and upstream's documentation ask for by name.
#pragma once

#include <string>
#include <vector>

#include "sabre/catalogue/mma/family.h"
#include "sabre/catalogue/simt/family.h"
#include "support/example_problems.h"

namespace sabre::support {

struct UpstreamKernel {
  std::string name;
  Signature signature;
  Shape tile;
  int stages;
  int alignment;

  /// Null if no family builds it.
  KernelPointer build(const Target& target) const {
    const TileRequest request{
        .cta = {tile.m, tile.n, tile.k}, .stages = stages, .alignment = alignment};
    for (const KernelFamily* family : {&mma_family(), &simt_family()}) {
      for (const KernelPointer& kernel : family->build(signature, target, request)) {
        if (kernel->description().name == name) return kernel;
      }
    }
    return nullptr;
  }
};

inline std::vector<UpstreamKernel> upstream_kernels() {
  using enum NumericType;
  const auto all = [](NumericType type) { return plain_signature(type, type, type); };
  const auto tn = [](Signature signature) {
    signature.a.layout = Layout::row;
    return signature;
  };
  const auto nt = [](Signature signature) {
    signature.b.layout = Layout::row;
    return signature;
  };
  Signature rounded = all(f32);
  rounded.math = MathMode::tf32;
  const MatrixFormat nk32{s8, Layout::nk32};
  const Signature interleaved{ProblemKind::universal, nk32, transposed(nk32), nk32, nk32, s32};

  // clang-format off
  return {
      {"cutlass_simt_dgemm_128x128_8x2_nt_align1", nt(all(f64)), {128, 128, 8}, 2, 1},
      {"cutlass_simt_sgemm_128x128_8x2_nn_align1", all(f32), {128, 128, 8}, 2, 1},
      {"cutlass_simt_hgemm_256x128_8x2_tn_align1", tn(all(f16)), {256, 128, 8}, 2, 1},
      {"cutlass_simt_cgemm_64x64_8x3_nt_align1", nt(all(cf32)), {64, 64, 8}, 3, 1},
      {"cutlass_tensorop_d884gemm_128x128_16x3_tn_align1", tn(all(f64)), {128, 128, 16}, 3, 1},
      {"cutlass_tensorop_gz884gemm_64x64_8x3_nn_align1", all(cf64), {64, 64, 8}, 3, 1},
      {"cutlass_tensorop_s1688tf32gemm_256x128_16x3_nn_align4", rounded, {256, 128, 16}, 3, 4},
      {"cutlass_tensorop_tf32_s1688gemm_tf32_256x128_16x3_nt_align4",
       nt(plain_signature(tf32, f32, tf32)), {256, 128, 16}, 3, 4},
      {"cutlass_tensorop_bf16_s16816gemm_bf16_256x128_32x3_nn_align8",
       plain_signature(bf16, f32, bf16), {256, 128, 32}, 3, 8},
      {"cutlass_tensorop_s16816gemm_f16_128x128_32x5_nt_align8",
       nt(plain_signature(f16, f32, f32)), {128, 128, 32}, 5, 8},
      {"cutlass_tensorop_h16816gemm_256x128_32x3_nn_align8", all(f16), {256, 128, 32}, 3, 8},
      {"cutlass_tensorop_h1688gemm_256x128_32x2_nn_align8", all(f16), {256, 128, 32}, 2, 8},
      {"cutlass_tensorop_s8_i16832gemm_s8_256x128_64x3_tn_align16",
       tn(plain_signature(s8, s32, s8)), {256, 128, 64}, 3, 16},
      {"cutlass_tensorop_s8_i8816gemm_s8_256x128_64x2_n32t32_align16",
       interleaved, {256, 128, 64}, 2, 16},
      {"cutlass_tensorop_s4_i16864gemm_s4_256x128_128x3_tn_align32",
       tn(plain_signature(s4, s32, s4)), {256, 128, 128}, 3, 32},
  };
  // clang-format on
}

}  // namespace sabre::support
