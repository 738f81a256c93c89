#include "sabre/core/signature_rules.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace sabre {
namespace {

using enum NumericType;
using Types = std::vector<NumericType>;

/// The directions in which a convolution takes some types.
enum class Convolves : uint8_t { never, forward, always };

/// A and B each take any of `inputs`; D, and C unless it is void, each take any of `outputs`.
struct TypeRule {
  Types inputs;
  NumericType accumulator;
  Types outputs;
  MathMode other_math = MathMode::standard;  ///< Allowed beside the standard mode.
  bool planar = false;                       ///< Also valid as the planes of complex matrices.
  Convolves convolves = Convolves::never;
};

const std::vector<TypeRule>& type_rules() {
  using enum Convolves;
  constexpr MathMode standard = MathMode::standard;
  static const std::vector<TypeRule> rules = {
      {{f16}, f32, {f16, f32, bf16}, standard, true, always},
      {{bf16}, f32, {bf16, f32, f16}, standard, true, always},
      {{f16}, f16, {f16, f32}, standard, false, always},
      {{fe4m3, fe5m2}, f32, {bf16, f16, f32, fe4m3, fe5m2}, MathMode::fast_accum, false, never},
      {{s8, u8}, s32, {s32, s8}, standard, false, forward},
      {{s4, u4}, s32, {s32, s8, s4}, standard, false, forward},
      {{tf32}, f32, {f32, tf32}, standard, false, always},
      {{f32}, f32, {f32}, MathMode::tf32, false, always},
      {{f64}, f64, {f64}, standard, false, never},
      {{cf32}, cf32, {cf32}, standard, false, forward},
      {{cf64}, cf64, {cf64}, standard, false, never},
  };
  return rules;
}

bool contains(const Types& types, NumericType type) {
  return std::find(types.begin(), types.end(), type) != types.end();
}

std::string either(const Types& types) {
  std::string text;
  for (NumericType type : types) text += (text.empty() ? "" : " or ") + std::string(name(type));
  return text;
}

Refusal validate_under(const TypeRule& rule, const Signature& signature) {
  const char* input = name(signature.a.element);
  const bool c_fits = signature.c.element == none || contains(rule.outputs, signature.c.element);
  if (!c_fits || !contains(rule.outputs, signature.d.element)) {
    return fmt::format("{} inputs summed in {} need {} to be {}, not {}", input,
                       name(rule.accumulator), c_fits ? "D" : "C", either(rule.outputs),
                       name(c_fits ? signature.d.element : signature.c.element));
  }
  if (is_planar(signature.kind) && !rule.planar) {
    return fmt::format("planar complex needs f16 or bf16 planes summed in f32, not {} summed in {}",
                       input, name(rule.accumulator));
  }
  if (is_convolution(signature.kind) && rule.convolves != Convolves::always) {
    if (rule.convolves == Convolves::never) return fmt::format("no convolution takes {}", input);
    if (signature.kind != ProblemKind::fprop) return fmt::format("{} is only for fprop", input);
  }
  if (signature.math != MathMode::standard && signature.math != rule.other_math) {
    return signature.math == MathMode::tf32
               ? fmt::format("rounding to tf32 needs f32 inputs, not {}", input)
               : fmt::format("fast accumulation needs fe4m3 or fe5m2 inputs, not {}", input);
  }
  return {};
}

Refusal validate_types(const Signature& signature) {
  const NumericType a = signature.a.element;
  Types partners;
  Types accumulators;
  for (const TypeRule& rule : type_rules()) {
    if (!contains(rule.inputs, a)) continue;
    partners = rule.inputs;
    if (!contains(rule.inputs, signature.b.element)) continue;
    if (rule.accumulator == signature.accumulator) return validate_under(rule, signature);
    accumulators.push_back(rule.accumulator);
  }
  if (partners.empty()) return fmt::format("{} cannot be the type of A", name(a));
  if (accumulators.empty()) {
    return fmt::format("A of type {} needs B to be {}, not {}", name(a), either(partners),
                       name(signature.b.element));
  }
  return fmt::format("{} inputs are summed in {}, not {}", name(a), either(accumulators),
                     name(signature.accumulator));
}

/// The layout of A that puts 32 bytes of k side by side, for the types that have one.
Layout interleaved_layout(NumericType input) {
  return bits(input) == 4 ? Layout::nk64 : Layout::nk32;
}

Refusal validate_layouts(const Signature& signature) {
  const auto& [kind, a, b, c, d, accumulator, math] = signature;
  if (c.layout != d.layout) {
    return fmt::format("C and D must share a layout, not {} and {}", name(c.layout),
                       name(d.layout));
  }
  for (const Layout layout : {a.layout, b.layout, d.layout}) {
    if (traits(layout).spatial_rank > 0) return fmt::format("{} is no matrix layout", name(layout));
  }
  if (!is_interleaved(a.layout) && !is_interleaved(b.layout) && !is_interleaved(d.layout))
    return {};
  if (!is_integer(a.element)) {
    return fmt::format("interleaved layouts are for 8-bit and 4-bit integers, not {}",
                       name(a.element));
  }
  const Layout expected = interleaved_layout(a.element);
  if (a.layout != expected || b.layout != traits(expected).transposed ||
      (is_interleaved(d.layout) && d.layout != expected)) {
    return fmt::format("interleaved {0} needs A {1}, B {2}, and C {1}, column or row",
                       name(a.element), name(expected), name(traits(expected).transposed));
  }
  return {};
}

/// The layouts that a convolution's activation and output can have.
std::vector<Layout> image_layouts(NumericType input) {
  std::vector<Layout> all = {Layout::nhwc, Layout::nchw, Layout::ndhwc, Layout::ncdhw};
  if (is_integer(input)) all.push_back(bits(input) == 4 ? Layout::nc64hw64 : Layout::nc32hw32);
  return all;
}

Layout filter_layout(Layout images) {
  if (!is_interleaved(images)) return images;
  return images == Layout::nc32hw32 ? Layout::c32rsk32 : Layout::c64rsk64;
}

Refusal validate_conv_formats(const Signature& signature) {
  const auto& [kind, a, b, c, d, accumulator, math] = signature;
  if (c != d) return "a convolution's addend has the type and layout of its result";
  if (a.conjugate || b.conjugate) return "a convolution conjugates nothing";
  const std::vector<Layout> allowed = image_layouts(a.element);
  if (std::find(allowed.begin(), allowed.end(), a.layout) == allowed.end()) {
    return fmt::format("images of {} cannot be {}", name(a.element), name(a.layout));
  }
  if (b.layout != filter_layout(a.layout) || d.layout != a.layout) {
    return fmt::format(
        "the Activation and the Output must share a layout; {} goes with a Filter in {}",
        name(a.layout), name(filter_layout(a.layout)));
  }
  return {};
}

/// Appends each signature that `vary` makes from one in `signatures`, keeping their order.
template <class Values, class Vary>
void multiply(std::vector<Signature>& signatures, const Values& values, Vary vary) {
  std::vector<Signature> product;
  for (const Signature& signature : signatures) {
    for (const auto& value : values) vary(product.emplace_back(signature), value);
  }
  signatures = std::move(product);
}

std::vector<Signature> combinations(ProblemKind kind, const TypeRule& rule) {
  using S = Signature;
  std::vector<S> all = {{.kind = kind, .accumulator = rule.accumulator}};
  std::vector<MathMode> modes = {MathMode::standard};
  if (rule.other_math != MathMode::standard) modes.push_back(rule.other_math);
  std::vector<Layout> left = {Layout::column, Layout::row};
  std::vector<Layout> right = left;
  if (is_integer(rule.accumulator)) {
    left.push_back(interleaved_layout(rule.inputs.front()));
    right.push_back(traits(left.back()).transposed);
  }
  Types sources = rule.outputs;
  sources.push_back(none);

  multiply(all, modes, [](S& s, MathMode math) { s.math = math; });
  multiply(all, rule.inputs, [](S& s, NumericType type) { s.a.element = type; });
  multiply(all, rule.inputs, [](S& s, NumericType type) { s.b.element = type; });
  if (is_convolution(kind)) {
    multiply(all, rule.outputs, [](S& s, NumericType type) { s.c.element = s.d.element = type; });
    multiply(all, image_layouts(rule.inputs.front()), [](S& s, Layout layout) {
      s.a.layout = s.c.layout = s.d.layout = layout;
      s.b.layout = filter_layout(layout);
    });
    return all;
  }
  multiply(all, sources, [](S& s, NumericType type) { s.c.element = type; });
  multiply(all, rule.outputs, [](S& s, NumericType type) { s.d.element = type; });
  multiply(all, left, [](S& s, Layout layout) { s.c.layout = s.d.layout = layout; });
  multiply(all, left, [](S& s, Layout layout) { s.a.layout = layout; });
  multiply(all, right, [](S& s, Layout layout) { s.b.layout = layout; });
  if (is_complex(all.front())) {
    multiply(all, std::array{false, true}, [](S& s, bool on) { s.a.conjugate = on; });
    multiply(all, std::array{false, true}, [](S& s, bool on) { s.b.conjugate = on; });
  }
  std::stable_partition(all.begin(), all.end(),
                        [](const S& s) { return s.c.element == s.d.element; });
  return all;
}

}  // namespace

Refusal validate(const Signature& signature) {
  if (Refusal refusal = validate_types(signature)) return refusal;
  if (is_convolution(signature.kind)) return validate_conv_formats(signature);
  if (signature.c.conjugate || signature.d.conjugate) return "only A and B can be conjugated";
  if ((signature.a.conjugate || signature.b.conjugate) && !is_complex(signature)) {
    return fmt::format("conjugation needs complex operands, not {}", name(signature.a.element));
  }
  return validate_layouts(signature);
}

std::vector<Signature> valid_signatures(ProblemKind kind) {
  std::vector<Signature> signatures;
  for (const TypeRule& rule : type_rules()) {
    if (is_planar(kind) && !rule.planar) continue;
    for (const Signature& signature : combinations(kind, rule)) {
      if (!validate(signature)) signatures.push_back(signature);
    }
  }
  return signatures;
}

const char* name(ProblemKind kind) {
  constexpr std::array names = {"universal", "array", "planar_complex", "planar_complex_array",
                                "fprop",     "dgrad", "wgrad"};
  return names.at(static_cast<size_t>(kind));
}

std::string name(const MatrixFormat& format) {
  return fmt::format("{}:{}", name(format.element), name(format.layout));
}

}  // namespace sabre
