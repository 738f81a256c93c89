#include "sabre/reference/check/findings.h"

#include <array>
#include <cmath>
#include <string>

#include <fmt/core.h>

namespace sabre::reference {
namespace {

/// Each part of a complex number counts.
int64_t value_count(const GemmProblem& problem) {
  const auto [m, n, k] = problem.size();
  return m * n * problem.batch_count * (is_complex(problem.signature) ? 2 : 1);
}

const char* spelt(ReferenceProvider provider) {
  constexpr std::array names = {"host", "device", "cuBLAS", "cuDNN"};
  return names.at(static_cast<size_t>(provider));
}

std::string coordinates(const Packed& packed, int64_t index, bool complex) {
  const int64_t sheet = index / (packed.rows * packed.columns);
  const int64_t row = index / packed.row_step() % packed.rows;
  const int64_t column = index / packed.column_step() % packed.columns;
  std::string place =
      fmt::format("row {}, column {}, batch {}", row, column, sheet % packed.batches);
  if (!complex) return place;
  return place + (sheet < packed.batches ? ", real part" : ", imaginary part");
}

Refusal stray_writes(const Tally& strays, const char* buffer) {
  if (strays.wrong == 0) return {};
  return fmt::format("{} bytes outside {} were written, the first at byte {} from its start",
                     strays.wrong, buffer, strays.first_wrong);
}

}  // namespace

Refusal wrong_values(const Tally& comparison, const Limits& limits, const Packed& expected,
                     ReferenceProvider provider, const GemmProblem& problem) {
  if (comparison.wrong > 0) {
    return fmt::format(
        "{} of {} values of D are wrong; the first, at {}, is {} where the {} reference has {}",
        comparison.wrong, value_count(problem),
        coordinates(expected, comparison.first_wrong, is_complex(problem.signature)),
        comparison.found, spelt(provider), comparison.expected);
  }
  const double rms =
      std::sqrt(comparison.excess_squares / static_cast<double>(value_count(problem)));
  if (limits.rms && rms > *limits.rms) {
    return fmt::format(
        "the relative RMS error against the {} reference is {:.2e}, where this arithmetic allows "
        "{:.2e}",
        spelt(provider), rms, *limits.rms);
  }
  return {};
}

Refusal wrong_writes(const Pass& pass, const Pass::Inspection& inspection,
                     const std::vector<Tally>& tallies) {
  if (const std::optional<char> input = pass.changed_input(inspection.checksums, tallies)) {
    return fmt::format("the memory of {} was written", *input);
  }
  if (Refusal strays = stray_writes(tallies[inspection.strays.round_d], "the elements of D")) {
    return strays;
  }
  return stray_writes(tallies[inspection.strays.round_workspace], "the workspace");
}

bool is_telling(const Tally& comparison, const GemmProblem& problem) {
  return 10 * comparison.nonzero >= value_count(problem);
}

}  // namespace sabre::reference
