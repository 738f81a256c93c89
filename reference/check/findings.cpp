#include "sabre/reference/check/findings.h"

#include <array>
#include <cmath>
#include <string>

#include <fmt/core.h>

#include "sabre/reference/check/terms.h"

namespace sabre::reference {
namespace {

const char* spelt(ReferenceProvider provider) {
  constexpr std::array names = {"host", "device", "cuBLAS", "cuDNN"};
  return names.at(static_cast<size_t>(provider));
}

std::string matrix_place(const Packed& packed, int64_t index) {
  return fmt::format("row {}, column {}, batch {}", index / packed.row_step() % packed.rows,
                     index / packed.column_step() % packed.columns,
                     index / (packed.rows * packed.columns));
}

/// The axes of a channels-last tensor, by the letters of their flags.
struct TensorAxes {
  std::string letters;
  std::vector<int> extents;
};

TensorAxes axes_of_d(const Problem& problem) {
  const ConvGeometry& geometry = problem.geometry();
  const auto& [d, h, w] = geometry.axes;
  switch (problem.signature.kind) {
    case ProblemKind::fprop:
      return {"nzpqk", {geometry.n, d.output, h.output, w.output, geometry.k}};
    case ProblemKind::dgrad: return {"ndhwc", {geometry.n, d.input, h.input, w.input, geometry.c}};
    default: return {"ktrsc", {geometry.k, d.filter, h.filter, w.filter, geometry.group_c()}};
  }
}

std::string tensor_place(const Problem& problem, int64_t index) {
  const auto [letters, extents] = axes_of_d(problem);
  const bool has_depth = traits(problem.signature.d.layout).spatial_rank == 3;
  std::string place;
  for (size_t i = extents.size(); i-- > 0; index /= extents[i]) {
    if (i == 1 && !has_depth) continue;
    place.insert(0, fmt::format("{}{}={}", i > 0 ? ", " : "", letters[i], index % extents[i]));
  }
  return place;
}

std::string coordinates(const Problem& problem, const Packed& packed, int64_t index) {
  const int64_t in_part = index % packed.part_size();
  std::string place = is_convolution(problem.signature.kind) ? tensor_place(problem, in_part)
                                                             : matrix_place(packed, in_part);
  if (!is_complex(problem.signature)) return place;
  return place + (index == in_part ? ", real part" : ", imaginary part");
}

Refusal stray_writes(const Tally& strays, const char* buffer) {
  if (strays.wrong == 0) return {};
  return fmt::format("{} bytes outside {} were written, the first at byte {} from its start",
                     strays.wrong, buffer, strays.first_wrong);
}

}  // namespace

Refusal wrong_values(const Tally& comparison, const Limits& limits, const Packed& expected,
                     ReferenceProvider provider, const Problem& problem) {
  if (comparison.wrong > 0) {
    return fmt::format(
        "{} of {} values of D are wrong; the first, at {}, is {} where the {} reference has {}",
        comparison.wrong, value_count(problem),
        coordinates(problem, expected, comparison.first_wrong), comparison.found, spelt(provider),
        comparison.expected);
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

bool is_telling(const Tally& comparison, int64_t reached_values) {
  return 10 * comparison.nonzero >= reached_values;
}

}  // namespace sabre::reference
