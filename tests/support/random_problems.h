// Seeded, valid GEMM problems that reach for the awkward cases.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "support/describe_problem.h"
#include "support/random_draws.h"

namespace sabre::support {

class ProblemGenerator : public RandomDraws {
 public:
  using RandomDraws::RandomDraws;

  Signature signature() {
    static const auto rules =
        signatures_by_rule({ProblemKind::universal, ProblemKind::planar_complex});
    const auto& rule = rules[between(0, std::ssize(rules) - 1)];
    const bool pointer_array = one_in(5);
    Signature signature = pick(rule);
    if (pointer_array) {
      signature.kind =
          is_planar(signature.kind) ? ProblemKind::planar_complex_array : ProblemKind::array;
    }
    return signature;
  }

  /// When `aligned`, every stride is a multiple of 16 bytes.
  Problem problem(const Signature& signature, bool aligned) {
    while (true) {
      const auto [size, batch_count] = shape();
      const std::array<Matrix, 4> packed =
          make_gemm_problem(signature, size, batch_count).matrices();
      std::array<Strides, 4> all;
      for (size_t i = 0; i < all.size(); ++i) all.at(i) = strides(packed.at(i), aligned, i < 3);
      Problem problem = make_gemm_problem(signature, size, batch_count, all);
      choose_scalars(problem);
      if (is_verifiable(problem)) return problem;
    }
  }

  /// One more for a kernel that takes `first`.
  Problem another(const Problem& first) { return problem(first.signature, one_in(2)); }

 private:
  std::pair<GemmCoord, int64_t> shape() {
    const int64_t usual = limits().extent;
    const auto any_shape = [&]() -> std::pair<GemmCoord, int64_t> {
      switch (between(0, 9)) {
        case 0: return {{between(4, 7) * usual - 3, extent(7 * usual), extent(usual)}, 1};
        case 1: return {{extent(usual), extent(usual), extent(usual)}, between(20, 150)};
        case 2: return {{extent(32), extent(32), extent(32)}, between(2, 2 * usual)};
        case 3: return {{extent(usual / 2), extent(usual / 2), extent(24 * usual)}, between(1, 2)};
        case 4: return {{extent(32), extent(6 * usual), extent(4 * usual)}, 1};
        case 5: return {{extent(6 * usual), extent(32), extent(4 * usual)}, 1};
        default: return {{extent(usual), extent(usual), extent(usual)}, between(1, 3)};
      }
    };
    while (true) {
      const auto [size, batches] = any_shape();
      if (size.m * size.n * size.k * batches <= limits().products) return {size, batches};
    }
  }

  Strides strides(const Matrix& packed, bool aligned, bool is_input) {
    const int64_t full = full_alignment(packed.format.element);
    const int64_t step = aligned ? full : std::min(full, pick<int64_t>({1, 1, 2, 4, 8}));
    const auto padded = [&](int64_t least) {
      return round_up(least, step) + (one_in(2) ? 0 : step * between(1, 5));
    };
    Strides strides{.ld = padded(packed.line_length())};
    int64_t reach = packed.lines() * *strides.ld;
    if (packed.planes == 2 && one_in(4)) {  // Every real plane, then every imaginary one.
      strides.batch = padded(reach);
      strides.imag = padded(*strides.batch * packed.batches);
      return strides;
    }
    if (packed.planes == 2) {
      strides.imag = padded(reach);
      reach += *strides.imag;
    }
    strides.batch = is_input && one_in(7) ? 0 : padded(reach);
    return strides;
  }
};

}  // namespace sabre::support
