#include "sabre/reference/check/recipes.h"

#include <algorithm>
#include <cmath>

#include "sabre/reference/check/error_model.h"
#include "sabre/reference/memory/describe.h"
#include "sabre/reference/memory/stored_operand.h"

namespace sabre::reference {
namespace {

/// An element's error over the RMS error. Its tail is exponential, being a random multiple of
/// partial sums that are themselves random.
constexpr double outlier_factor = 32;

/// No integer is a NaN, but none equals both this and `nan_poison`.
constexpr uint8_t other_poison = 0x55;

Recipe exact_recipe(const Problem& problem, const ExactInputs& exact, int64_t round,
                    uint64_t seed) {
  const auto& [a, b] = exact.rounds.at(round);
  // C is -1, 0 or 1. Where it is 0, not even a large beta hides the product.
  const Distribution c{.kind = DistributionKind::uniform, .min = -1.49, .max = 1.49, .scale = 0};
  const double excess = epilogue_excess(problem, exact.largest_sum, 1);
  const double largest_part =
      std::min(exact.largest_sum, largest_term * static_cast<double>(exact.uncancelled));
  const double one_product = gain(problem.alpha) * largest_part + gain(problem.beta);
  return {.name = "exact",
          .inputs = {a, b, make_data(c, 2, seed)},
          .limits = {{.element = excess}},
          .limits_when_rounded_twice = {{.element = excess + output_spacing(problem, one_product)}},
          .poison = nan_poison};
}

/// Integer sums are exact whatever the data, so every bit of the inputs is used.
Recipe full_range_recipe(const Problem& problem, uint64_t seed) {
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

Recipe real_valued_recipe(const Problem& problem, const VerificationOptions& options,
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
bool may_overflow_epilogue(const Problem& problem) {
  const Codec epilogue = make_codec(epilogue_type(problem.signature));
  if (epilogue.integer) return false;
  const double largest_sum = is_integer(problem.signature.accumulator)
                                 ? exact_sum_limit(problem.signature)
                                 : 2 * largest_term * static_cast<double>(problem.size().k);
  return gain(problem.alpha) * largest_sum + gain(problem.beta) > epilogue.largest;
}

}  // namespace

Recipes make_recipes(const Problem& problem, const VerificationOptions& options, uint64_t seed) {
  if (may_overflow_epilogue(problem)) {
    return {.doubt = "alpha or beta is so large that the epilogue may overflow"};
  }
  Recipes recipes;
  const ExactInputs exact = is_convolution(problem.signature.kind) ? exact_tensors(problem, seed)
                                                                   : exact_matrices(problem, seed);
  if (!exact.complete) {
    recipes.doubt =
        "D has too few elements, of too narrow a type, to show every term of so long a sum";
  }
  for (int64_t round = 0; round < std::ssize(exact.rounds); ++round) {
    recipes.passes.push_back(exact_recipe(problem, exact, round, round_seed(seed, round)));
  }
  const uint64_t last_seed = random_bits(seed, 0);
  recipes.passes.push_back(is_integer(problem.signature.accumulator)
                               ? full_range_recipe(problem, last_seed)
                               : real_valued_recipe(problem, options, last_seed));
  return recipes;
}

}  // namespace sabre::reference
