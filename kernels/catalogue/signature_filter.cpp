#include "sabre/catalogue/signature_filter.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "sabre/core/gemm_rules.h"

namespace sabre {
namespace {

using Signatures = std::vector<GemmSignature>;

const Signatures& signatures_of(GemmKind kind) {
  static std::array<const Signatures, 4> by_kind = {
      valid_signatures(GemmKind::universal), valid_signatures(GemmKind::array),
      valid_signatures(GemmKind::planar_complex), valid_signatures(GemmKind::planar_complex_array)};
  return by_kind.at(static_cast<size_t>(kind));
}

template <class Test>
Signatures those(const Signatures& signatures, Test test) {
  Signatures kept;
  std::copy_if(signatures.begin(), signatures.end(), std::back_inserter(kept), test);
  return kept;
}

/// Keeps the signatures that pass a test, unless none does.
template <class Test>
void prefer(Signatures& signatures, Test test) {
  Signatures kept = those(signatures, test);
  if (!kept.empty()) signatures = std::move(kept);
}

MatrixFormat overlay(const OperandFilter& filter, const MatrixFormat& format) {
  return {filter.element.value_or(format.element), filter.layout.value_or(format.layout),
          filter.conjugate.value_or(format.conjugate)};
}

/// `signature` with all that the filter fixes put in place of its own.
GemmSignature overlay(const SignatureFilter& filter, GemmSignature signature) {
  const bool c_fixes_d = filter.c.element && filter.c.element != NumericType::none;
  if (c_fixes_d) signature.d.element = *filter.c.element;
  signature.c.layout = signature.d.layout =
      filter.c.layout.value_or(filter.d.layout.value_or(signature.d.layout));
  return {.kind = filter.kind.value_or(GemmKind::universal),
          .a = overlay(filter.a, signature.a),
          .b = overlay(filter.b, signature.b),
          .c = overlay(filter.c, signature.c),
          .d = overlay(filter.d, signature.d),
          .accumulator = filter.accumulator.value_or(signature.accumulator),
          .math = filter.math.value_or(MathMode::standard)};
}

GemmSignature without_layouts(GemmSignature signature) {
  signature.a.layout = signature.b.layout = Layout::column;
  signature.c.layout = signature.d.layout = Layout::column;
  return signature;
}

/// Of signatures that differ only in layouts, those with the usual ones: B and D column-major, and
/// A row-major, which every tensor core reads directly, or column-major too if `both_for_a`.
Signatures with_usual_layouts(Signatures signatures, bool both_for_a) {
  using S = GemmSignature;
  prefer(signatures, [](const S& s) { return s.d.layout == Layout::column; });
  prefer(signatures, [](const S& s) { return s.b.layout == Layout::column; });
  prefer(signatures, [&](const S& s) {
    return s.a.layout == Layout::row || (both_for_a && s.a.layout == Layout::column);
  });
  return signatures;
}

/// The usual ones among matching signatures that have the same input types.
Signatures usual_among(Signatures signatures, const SignatureFilter& filter) {
  using S = GemmSignature;
  const S types = without_layouts(signatures.front());
  prefer(signatures, [&](const S& s) { return without_layouts(s) == types; });

  // Signatures are rivals when they agree in each layout of which every value is wanted.
  const auto are_rivals = [&](const S& x, const S& y) {
    return (!filter.a.every_layout || x.a.layout == y.a.layout) &&
           (!filter.b.every_layout || x.b.layout == y.b.layout) &&
           (!(filter.c.every_layout || filter.d.every_layout) || x.d.layout == y.d.layout);
  };
  const bool both_for_a = (filter.a.element || filter.b.element) && bits(types.a.element) > 8;
  return those(signatures, [&](const S& candidate) {
    const Signatures rivals =
        those(signatures, [&](const S& s) { return are_rivals(s, candidate); });
    const Signatures winners = with_usual_layouts(rivals, both_for_a);
    return std::find(winners.begin(), winners.end(), candidate) != winners.end();
  });
}

bool runs_by_default(NumericType input, const Target& target) {
  using enum NumericType;
  if (input == f16 || input == bf16 || input == f32 || input == f64) return true;
  return target.is_gpu() && (input == fe4m3 || input == s8 || input == tf32);
}

}  // namespace

Signatures matching_signatures(const SignatureFilter& filter) {
  return those(
      signatures_of(filter.kind.value_or(GemmKind::universal)),
      [&](const GemmSignature& signature) { return overlay(filter, signature) == signature; });
}

Signatures usual_signatures(const SignatureFilter& filter) {
  Signatures matching = matching_signatures(filter);
  prefer(matching, [](const GemmSignature& s) { return s.a.element == s.b.element; });
  Signatures usual;
  while (!matching.empty()) {
    const auto same_input = [input = matching.front().a.element](const GemmSignature& s) {
      return s.a.element == input;
    };
    const Signatures found = usual_among(those(matching, same_input), filter);
    usual.insert(usual.end(), found.begin(), found.end());
    std::erase_if(matching, same_input);
  }
  return usual;
}

Signatures default_signatures(const SignatureFilter& filter, const Target& target) {
  Signatures usual = usual_signatures(filter);
  prefer(usual, [&](const GemmSignature& s) { return runs_by_default(s.a.element, target); });
  return usual;
}

Refusal contradiction(const SignatureFilter& filter) {
  if (!matching_signatures(filter).empty()) return {};
  // The valid signature that is nearest to the filter breaks a rule only where the filter does.
  using S = GemmSignature;
  Signatures near = signatures_of(GemmKind::universal);
  prefer(near, [&](const S& s) { return s.a.element == filter.a.element; });
  prefer(near, [&](const S& s) { return s.b.element == filter.b.element; });
  prefer(near, [&](const S& s) { return s.accumulator == filter.accumulator; });
  prefer(near, [&](const S& s) { return s.math == filter.math; });
  prefer(near, [&](const S& s) { return s.c.element == filter.c.element; });
  prefer(near, [&](const S& s) { return s.d.element == filter.d.element; });
  return validate(overlay(filter, near.front()));
}

}  // namespace sabre
