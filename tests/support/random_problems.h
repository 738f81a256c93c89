// Seeded, valid GEMM problems and run-time knobs that reach for the awkward cases.
#pragma once

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/core.h>

#include "sabre/core/gemm_problem.h"
#include "sabre/core/gemm_rules.h"
#include "sabre/core/tuning.h"
#include "sabre/reference/check/recipes.h"
#include "sabre/reference/verifier.h"

namespace sabre::support {

struct ProblemLimits {
  int64_t extent = 0;    ///< Of most problems. Some have one or two much longer axes.
  int64_t products = 0;  ///< m * n * k * batch_count.
};

class ProblemGenerator {
 public:
  ProblemGenerator(uint64_t seed, ProblemLimits limits) : random_(seed), limits_(limits) {}

  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random_() % (high - low + 1));
  }
  bool one_in(int64_t count) { return between(1, count) == 1; }
  template <class T>
  T pick(const std::vector<T>& values) {
    return values[random_() % values.size()];
  }

  /// The type rule comes first, so that those with many combinations do not crowd out the rest.
  GemmSignature signature() {
    const auto& rule = signatures_by_rule()[random_() % signatures_by_rule().size()];
    const bool pointer_array = one_in(5);
    GemmSignature signature = pick(rule);
    if (pointer_array) {
      signature.kind = is_planar(signature.kind) ? GemmKind::planar_complex_array : GemmKind::array;
    }
    return signature;
  }

  /// When `aligned`, every stride is a multiple of 16 bytes.
  GemmProblem problem(const GemmSignature& signature, bool aligned) {
    while (true) {
      const auto [size, batch_count] = shape();
      const std::array<Matrix, 4> packed =
          make_gemm_problem(signature, size, batch_count).matrices();
      std::array<Strides, 4> all;
      for (size_t i = 0; i < all.size(); ++i) all.at(i) = strides(packed.at(i), aligned, i < 3);
      GemmProblem problem = make_gemm_problem(signature, size, batch_count, all);
      choose_scalars(problem);
      if (!validate(problem) && !reference::make_recipes(problem, {}, 0).doubt) return problem;
    }
  }

  Tuning tuning() {
    Tuning tuning;
    if (one_in(3)) {
      tuning.split_k_slices = pick<int>({2, 2, 3, 4, 7, 16});
      tuning.split_k_mode = one_in(2) ? SplitKMode::serial : SplitKMode::parallel;
    }
    if (one_in(2)) tuning.raster_order = one_in(2) ? RasterOrder::along_m : RasterOrder::along_n;
    if (one_in(2)) tuning.swizzle_size = pick<int>({2, 4, 8});
    tuning.use_pdl = one_in(8);
    return tuning;
  }

 private:
  static const std::vector<std::vector<GemmSignature>>& signatures_by_rule() {
    static const auto rules = [] {
      std::map<std::tuple<GemmKind, NumericType, int, int>, std::vector<GemmSignature>> groups;
      for (const GemmKind kind : {GemmKind::universal, GemmKind::planar_complex}) {
        for (const GemmSignature& s : valid_signatures(kind)) {
          const NumericType a = s.a.element;
          const int fraction_bits = is_fp8(a) ? 0 : traits(a).fraction_bits;
          groups[{kind, s.accumulator, bits(a), fraction_bits}].push_back(s);
        }
      }
      std::vector<std::vector<GemmSignature>> lists;
      lists.reserve(groups.size());
      for (auto& group : groups) lists.push_back(std::move(group.second));
      return lists;
    }();
    return rules;
  }

  /// Tiny, within one of a multiple of a tile, or anything.
  int64_t extent(int64_t most) {
    if (one_in(6)) return between(1, 9);
    const int64_t any = between(1, most);
    if (one_in(2)) return any;
    const auto tile = pick<int64_t>({8, 16, 32, 64, 128, 256});
    return tile > most ? any : round_up(any, tile) + between(-1, 1);
  }

  std::pair<GemmCoord, int64_t> shape() {
    const int64_t usual = limits_.extent;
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
      if (size.m * size.n * size.k * batches <= limits_.products) return {size, batches};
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

  void choose_scalars(GemmProblem& problem) {
    const GemmSignature& signature = problem.signature;
    const auto scalar = [&] {
      const auto part = [&] {
        return signature.d.element == NumericType::s32 ? pick<double>({1, -1, 2, -3})
                                                       : pick<double>({1, -1, 2, 0.5, 0.3, -1.7});
      };
      const double real = part();
      return Scalar(real, is_complex(signature) && one_in(2) ? part() : 0);
    };
    if (!one_in(3)) problem.alpha = scalar();
    if (signature.d.element != NumericType::s32 && is_integer(signature.d.element) && one_in(2)) {
      problem.alpha /= bits(signature.a.element) == 8 ? 1024 : 16;
    }
    if (signature.c.element != NumericType::none && !one_in(3)) problem.beta = scalar();
  }

  std::mt19937_64 random_;
  ProblemLimits limits_;
};

/// A handful of integer outputs may all be zero by chance, which is honestly inconclusive.
inline bool is_right(const Verdict& verdict, const GemmProblem& problem) {
  const bool few_integers =
      is_integer(problem.signature.d.element) && problem.size().m * problem.size().n <= 4;
  return verdict.outcome == Outcome::passed ||
         (few_integers && verdict.outcome == Outcome::inconclusive);
}

inline std::string describe(const GemmProblem& problem, const Tuning& tuning = {}) {
  const GemmSignature& signature = problem.signature;
  const auto [m, n, k] = problem.size();
  std::string text = fmt::format(
      "{} m={} n={} k={} batch_count={} alpha={}{:+}i beta={}{:+}i accum={} math={}",
      name(signature.kind), m, n, k, problem.batch_count, problem.alpha.real(),
      problem.alpha.imag(), problem.beta.real(), problem.beta.imag(), name(signature.accumulator),
      std::array{"standard", "fast_accum", "tf32"}.at(static_cast<size_t>(signature.math)));
  char letter = 'A';
  for (const Matrix& x : problem.matrices()) {
    text +=
        fmt::format(" {}={}{}(ld={} batch={} imag={})", letter++, name(x.format),
                    x.format.conjugate ? ":conjugate" : "", x.ld, x.batch_stride, x.imag_stride);
  }
  return text + fmt::format(" split_k={}:{} raster={} swizzle={} pdl={} sm_count={}",
                            tuning.split_k_mode == SplitKMode::serial ? "serial" : "parallel",
                            tuning.split_k_slices,
                            std::array{"heuristic", "along_m", "along_n"}.at(
                                static_cast<size_t>(tuning.raster_order)),
                            tuning.swizzle_size, tuning.use_pdl, tuning.sm_count);
}

}  // namespace sabre::support
