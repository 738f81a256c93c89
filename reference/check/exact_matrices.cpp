// The exact inputs of a GEMM; see ExactData.
#include <algorithm>
#include <cmath>

#include "sabre/core/shared/integers.h"
#include "sabre/reference/check/exact_inputs.h"
#include "sabre/reference/memory/describe.h"

namespace sabre::reference {
namespace {

struct ExactLayout {
  double unit = 1;
  int64_t uncancelled = 0;
  int64_t row_period = 1;
  int64_t column_period = 1;
  int64_t rounds = 1;
  int64_t depth = 0;  ///< The values of k that each output takes.
};

/// The most values of k whose sum D still holds without saturating or rounding a term away.
int64_t depth_for_output(const Problem& problem, double unit) {
  const Codec output = make_codec(problem.signature.d.element);
  double room = room_in_output(problem, unit);
  if (!output.integer && problem.alpha != 0.0) {
    // A complex alpha adds the two parts of a sum.
    room = std::min(room, std::ldexp(2.0, output.fraction_bits) / terms_per_k(problem) - 1);
  }
  return as_depth(room / (largest_term * terms_per_k(problem)), problem);
}

/// Gives each output one k in `period`, so that the rows, columns and rounds together meet them
/// all. Rows and columns share evenly, so that even a small tile of D meets most.
void thin(ExactLayout& layout, int64_t period, GemmCoord size) {
  const auto root = static_cast<int64_t>(std::ceil(std::sqrt(period)));
  layout.row_period = std::min(size.m, std::max(root, ceil_div(period, size.n)));
  layout.column_period = std::min(size.n, ceil_div(period, layout.row_period));
  layout.rounds = ceil_div(period, layout.row_period * layout.column_period);
}

ExactLayout lay_out(const Problem& problem) {
  const int64_t k = problem.size().k;
  ExactLayout layout{.unit = choose_unit(problem), .uncancelled = k};
  const int64_t visible = depth_for_output(problem, layout.unit);
  layout.depth = can_cancel(problem) ? depth_for_accumulator(problem) : visible;
  const int64_t period = ceil_div(k, layout.depth);
  thin(layout, period, problem.size());
  if (can_cancel(problem) && visible * period < k) {
    layout.uncancelled = visible * period + (k - visible * period) % 2;
  }
  return layout;
}

std::array<InputData, 2> round_data(const Problem& problem, const ExactLayout& layout,
                                    int64_t round, uint64_t seed) {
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
  return {a, b};
}

}  // namespace

ExactInputs exact_matrices(const Problem& problem, uint64_t seed) {
  const ExactLayout layout = lay_out(problem);
  ExactInputs inputs{.complete = layout.rounds <= max_rounds,
                     .largest_sum = largest_sum(problem, layout.depth, layout.unit),
                     .uncancelled = layout.uncancelled};
  for (int64_t round = 0; round < std::min(layout.rounds, max_rounds); ++round) {
    inputs.rounds.push_back(round_data(problem, layout, round, round_seed(seed, round)));
  }
  return inputs;
}

}  // namespace sabre::reference
