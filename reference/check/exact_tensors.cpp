// The exact inputs of a convolution; see ExactTensorData. Overlapping windows leave no way to make
// terms cancel in pairs, so sums are kept in range by giving each output a share of its terms.
#include <algorithm>
#include <cmath>

#include "sabre/core/shared/integers.h"
#include "sabre/reference/check/exact_inputs.h"
#include "sabre/reference/check/terms.h"
#include "sabre/reference/memory/describe.h"

namespace sabre::reference {
namespace {

/// What is expected to happen this many times fails to happen once in 10^7.
constexpr int64_t sure = 16;

/// The most terms that leave nearly every sum in D's range, and all of them exact.
int64_t choose_depth(const Problem& problem, double unit) {
  const double room = room_in_output(problem, unit);
  if (!can_cancel(problem)) return as_depth(room / largest_term, problem);
  const double root = room / (2 * rms_term);
  return std::min(as_depth(root * root / terms_per_k(problem), problem),
                  depth_for_accumulator(problem));
}

/// Gives each output one term in `period`. The operand that has a value for each term of a sum,
/// which is the filter or else the output's gradient, takes what it can and has the rounds.
void thin(ExactTensorData& a, ExactTensorData& b, int64_t period, const Problem& problem) {
  const ConvGeometry& geometry = problem.geometry();
  const ProblemKind direction = problem.signature.kind;
  const bool is_wgrad = direction == ProblemKind::wgrad;
  ExactTensorData& terms = is_wgrad ? a : b;
  ExactTensorData& image = is_wgrad ? b : a;
  if (direction == ProblemKind::fprop) terms.rows_per_owner = geometry.taps();
  terms.period = std::min(period, is_wgrad ? geometry.k : problem.size().n);

  int64_t owners = direction == ProblemKind::dgrad ? geometry.group_k() : geometry.group_c();
  // Each channel must also be kept in some pixel.
  owners = std::clamp<int64_t>(geometry.n * geometry.output_pixels() / sure, 1, owners);
  image.period = std::min(ceil_div(period, terms.period), owners);
  terms.rounds = ceil_div(period, terms.period * image.period);
}

/// Where a sum has more bits than D, a lost term changes its rounding only now and then. A D with
/// few elements therefore needs several draws of data.
int64_t draws_needed(const Problem& problem, int64_t depth) {
  const Codec output = make_codec(problem.signature.d.element);
  if (output.integer) return 1;
  const double typical_sum = rms_term * std::sqrt(depth);
  const double chance = std::ldexp(4.0, output.fraction_bits) / typical_sum;
  const auto [m, n, k] = problem.size();
  return static_cast<int64_t>(std::ceil(sure / (chance * static_cast<double>(m * n))));
}

}  // namespace

ExactInputs exact_tensors(const Problem& problem, uint64_t seed) {
  const double unit = choose_unit(problem);
  const int64_t terms = most_terms(problem);
  const int64_t depth = choose_depth(problem, unit);
  ExactTensorData a{.unit = unit, .deal = random_bits(seed, 0)};
  ExactTensorData b{.unit = unit, .deal = scramble(a.deal)};
  thin(a, b, ceil_div(terms, depth), problem);

  const int64_t rounds = a.rounds * b.rounds * draws_needed(problem, depth);
  ExactInputs inputs{.complete = rounds <= max_rounds,
                     .largest_sum = largest_sum(problem, terms, unit),
                     .uncancelled = terms};
  for (int64_t round = 0; round < std::min(rounds, max_rounds); ++round) {
    a.stream = random_bits(round_seed(seed, round), 0);
    b.stream = random_bits(round_seed(seed, round), 1);
    a.round = round % a.rounds;
    b.round = round % b.rounds;
    inputs.rounds.push_back({a, b});
  }
  return inputs;
}

}  // namespace sabre::reference
