#include "sabre/reference/check/recipes.h"

#include <algorithm>
#include <cmath>

#include "sabre/core/shared/integers.h"
#include "sabre/reference/check/error_model.h"
#include "sabre/reference/memory/describe.h"
#include "sabre/reference/memory/stored_operand.h"

namespace sabre::reference {
namespace {

// A term of the exact pass is 1, 2 or 4 times the square of the unit.
constexpr double largest_term = 4;
constexpr double rms_term = 2.5;

/// A sum of terms with random signs passes this many standard deviations once in 10^15.
constexpr double deviations = 8;

/// An element's error over the RMS error. Its tail is exponential, being a random multiple of
/// partial sums that are themselves random.
constexpr double outlier_factor = 32;

constexpr int64_t max_rounds = 64;

/// No integer is a NaN, but none equals both this and `nan_poison`.
constexpr uint8_t other_poison = 0x55;

/// How the exact pass keeps its sums small; see ExactData.
struct ExactLayout {
  double unit = 1;
  int64_t uncancelled = 0;
  int64_t row_period = 1;
  int64_t column_period = 1;
  int64_t rounds = 1;
  double largest_sum = 0;  ///< Of any part of any sum.
};

bool is_signed(const MatrixFormat& format) { return make_codec(format.element).lowest < 0; }

double terms_per_k(const GemmProblem& problem) { return is_complex(problem.signature) ? 2 : 1; }

/// At least 1, and at most k.
int64_t as_depth(double count, const GemmProblem& problem) {
  return static_cast<int64_t>(std::clamp(count, 1.0, static_cast<double>(problem.size().k)));
}

/// A small alpha would round a lost term of 1 away in an integer D.
double choose_unit(const GemmProblem& problem) {
  if (!is_integer(problem.signature.d.element) || problem.alpha == 0.0) return 1;
  const double most = std::min(make_codec(problem.signature.a.element).largest,
                               make_codec(problem.signature.b.element).largest);
  return std::min(std::ceil(1 / std::sqrt(gain(problem.alpha))), std::floor(most / 2));
}

/// The most values of k whose sum D still holds without saturating or rounding a term away.
int64_t depth_for_output(const GemmProblem& problem, double unit) {
  if (problem.signature.d.element == NumericType::s32 || problem.alpha == 0.0) {
    return problem.size().k;
  }
  const Codec output = make_codec(problem.signature.d.element);
  double room = (output.largest - gain(problem.beta)) / (gain(problem.alpha) * unit * unit);
  if (!output.integer) {
    // A complex alpha adds the two parts of a sum.
    room = std::min(room, std::ldexp(2.0, output.fraction_bits) / terms_per_k(problem) - 1);
  }
  return as_depth(room / (largest_term * terms_per_k(problem)), problem);
}

/// The most values of k whose terms, with random signs, the accumulator adds exactly in any order.
int64_t depth_for_accumulator(const GemmProblem& problem) {
  const double root = exact_sum_limit(problem.signature) / (deviations * rms_term);
  return as_depth(root * root / terms_per_k(problem), problem);
}

/// Gives each output one k in `period`, so that the rows, columns and rounds together meet them
/// all. Rows and columns share evenly, so that even a small tile of D meets most.
void thin(ExactLayout& layout, int64_t period, GemmCoord size) {
  const auto root = static_cast<int64_t>(std::ceil(std::sqrt(period)));
  layout.row_period = std::min(size.m, std::max(root, ceil_div(period, size.n)));
  layout.column_period = std::min(size.n, ceil_div(period, layout.row_period));
  layout.rounds = ceil_div(period, layout.row_period * layout.column_period);
}

ExactLayout lay_out_exact_pass(const GemmProblem& problem) {
  const int64_t k = problem.size().k;
  const bool can_cancel = is_signed(problem.signature.a) || is_signed(problem.signature.b);
  ExactLayout layout{.unit = choose_unit(problem), .uncancelled = k};
  const int64_t visible = depth_for_output(problem, layout.unit);
  const int64_t depth = can_cancel ? depth_for_accumulator(problem) : visible;
  const int64_t period = ceil_div(k, depth);
  thin(layout, period, problem.size());
  if (can_cancel && visible * period < k) {
    layout.uncancelled = visible * period + (k - visible * period) % 2;
  }

  const double terms = static_cast<double>(depth) * terms_per_k(problem);
  double bound = largest_term * terms;
  if (can_cancel) bound = std::min(bound, deviations * rms_term * std::sqrt(terms));
  layout.largest_sum = bound * layout.unit * layout.unit;
  return layout;
}

Recipe exact_recipe(const GemmProblem& problem, const ExactLayout& layout, int64_t round,
                    uint64_t seed) {
  const int64_t mirror = problem.size().k + layout.uncancelled - 1;
  const ExactData common{.unit = layout.unit, .first_repeat = mirror / 2 + 1, .mirror = mirror};
  ExactData a = common;
  a.stream = random_bits(seed, 0);
  a.negates_repeats = is_signed(problem.signature.a);
  a.period = layout.row_period;
  a.round_skip = layout.row_period * layout.column_period;
  a.rounds = layout.rounds;
  a.round = round;

  ExactData b = common;
  b.is_a = false;
  b.stream = random_bits(seed, 1);
  b.negates_repeats = !a.negates_repeats;
  b.skip = layout.row_period;
  b.period = layout.column_period;

  // C is -1, 0 or 1. Where it is 0, not even a large beta hides the product.
  const Distribution c{.kind = DistributionKind::uniform, .min = -1.49, .max = 1.49, .scale = 0};
  const double excess = epilogue_excess(problem, layout.largest_sum, 1);
  const double one_product =
      gain(problem.alpha) * largest_term * static_cast<double>(layout.uncancelled) +
      gain(problem.beta);
  return {.name = "exact",
          .inputs = {a, b, make_data(c, 2, seed)},
          .limits = {{.element = excess}},
          .limits_when_rounded_twice = {{.element = excess + output_spacing(problem, one_product)}},
          .poison = nan_poison};
}

/// Integer sums are exact whatever the data, so every bit of the inputs is used.
Recipe full_range_recipe(const GemmProblem& problem, uint64_t seed) {
  // A C that is wider than D would saturate it whatever the product.
  const Codec output = make_codec(problem.signature.d.element);
  Distribution c;
  if (bits(problem.signature.c.element) > output.bits) {
    c = {.kind = DistributionKind::uniform, .min = output.lowest, .max = output.largest};
  }
  const double excess =
      epilogue_excess(problem, exact_sum_limit(problem.signature), -output.lowest);
  return {.name = "full-range",
          .inputs = {make_data({}, 0, seed), make_data({}, 1, seed), make_data(c, 2, seed)},
          .limits = {{.element = excess}},
          .limits_when_rounded_twice = {{.element = excess}},
          .poison = other_poison};
}

Recipe real_valued_recipe(const GemmProblem& problem, const VerificationOptions& options,
                          uint64_t seed) {
  const ErrorModel model = model_error(problem);
  const double scale = 1 / std::max(model.typical_value, model.rms_error);
  const auto [m, n, k] = problem.size();
  // Among few elements, one outlier sets the RMS error. Batches may all be the same product.
  const double margin = 2 + outlier_factor / std::sqrt(m * n);
  const auto limits = [&](double rms_error) {
    return Limits{.tolerance = {.element = outlier_factor * rms_error,
                                .scale = scale,
                                .has_epsilon = options.epsilon.has_value(),
                                .epsilon = options.epsilon.value_or(0),
                                .nonzero_floor = options.nonzero_floor},
                  .rms = margin * rms_error * scale};
  };
  const double one_rounding = output_spacing(problem, model.typical_value) / 4;
  return {.name = "real-valued",
          .inputs = {make_data({}, 0, seed), make_data({}, 1, seed), make_data({}, 2, seed)},
          .limits = limits(model.rms_error),
          .limits_when_rounded_twice = limits(model.rms_error + one_rounding),
          .poison = nan_poison};
}

/// Then whether an element is finite, infinite or NaN depends on the order of the operations.
bool may_overflow_epilogue(const GemmProblem& problem) {
  const Codec epilogue = make_codec(epilogue_type(problem.signature));
  if (epilogue.integer) return false;
  const double largest_sum = is_integer(problem.signature.accumulator)
                                 ? exact_sum_limit(problem.signature)
                                 : 2 * largest_term * static_cast<double>(problem.size().k);
  return gain(problem.alpha) * largest_sum + gain(problem.beta) > epilogue.largest;
}

}  // namespace

Recipes make_recipes(const GemmProblem& problem, const VerificationOptions& options,
                     uint64_t seed) {
  if (may_overflow_epilogue(problem)) {
    return {.doubt = "alpha or beta is so large that the epilogue may overflow"};
  }
  Recipes recipes;
  const ExactLayout layout = lay_out_exact_pass(problem);
  if (layout.rounds > max_rounds) {
    recipes.doubt =
        "D has too few elements, of too narrow a type, to show every term of so long a k";
  }
  for (int64_t round = 0; round < std::min(layout.rounds, max_rounds); ++round) {
    recipes.passes.push_back(exact_recipe(problem, layout, round, random_bits(seed, round + 1)));
  }
  const uint64_t last_seed = random_bits(seed, 0);
  recipes.passes.push_back(is_integer(problem.signature.accumulator)
                               ? full_range_recipe(problem, last_seed)
                               : real_valued_recipe(problem, options, last_seed));
  return recipes;
}

}  // namespace sabre::reference
