#include "sabre/core/signature_rules.h"

#include <algorithm>

#include <gmock/gmock.h>

namespace sabre {
namespace {

using enum NumericType;
using testing::HasSubstr;
using testing::Optional;

Signature types(NumericType a, NumericType b, NumericType sum, NumericType output) {
  return {.a = {a}, .b = {b}, .c = {output}, .d = {output}, .accumulator = sum};
}

TEST(SignatureRules, TheTablesFollowTheirEnumerations) {
  for (const NumericTraits& entry : numeric_types) EXPECT_STREQ(name(entry.type), entry.name);
  for (const LayoutTraits& entry : layouts) EXPECT_STREQ(name(entry.layout), entry.name);
}

TEST(SignatureRules, EachBrokenRuleIsNamed) {
  EXPECT_THAT(validate(types(f16, f64, f32, f32)), Optional(HasSubstr("needs B to be f16")));
  EXPECT_THAT(validate(types(bf16, bf16, f16, bf16)),
              Optional(HasSubstr("summed in f32, not f16")));
  EXPECT_THAT(validate(types(s8, s8, s32, f64)), Optional(HasSubstr("s32 or s8, not f64")));
  EXPECT_THAT(validate(types(s32, s32, s32, s32)), Optional(HasSubstr("cannot be the type of A")));

  Signature signature = types(f32, f32, f32, f32);
  EXPECT_EQ(validate(signature), std::nullopt);
  signature.a.conjugate = true;
  EXPECT_THAT(validate(signature), Optional(HasSubstr("conjugation needs complex")));
  signature.kind = ProblemKind::planar_complex;
  EXPECT_THAT(validate(signature), Optional(HasSubstr("f16 or bf16 planes")));

  signature = types(s8, s8, s32, s8);
  signature.a.layout = Layout::nk64;
  EXPECT_THAT(validate(signature), Optional(HasSubstr("needs A nk32, B tk32")));
  signature.c.layout = Layout::row;
  EXPECT_THAT(validate(signature), Optional(HasSubstr("share a layout")));
}

TEST(SignatureRules, TheMostUsualSignatureOfAnInputTypeComesFirst) {
  const std::vector<Signature> all = valid_signatures(ProblemKind::universal);
  const auto first = [&](NumericType input) {
    return *std::find_if(all.begin(), all.end(),
                         [&](const auto& s) { return s.a.element == input; });
  };
  EXPECT_EQ(first(f16), types(f16, f16, f32, f16));
  EXPECT_EQ(first(fe4m3), types(fe4m3, fe4m3, f32, bf16));
  EXPECT_EQ(first(s8), types(s8, s8, s32, s32));
}

TEST(Layouts, InterleavedOffsetsMatchAWorkedValue) {
  // Column 37 is the sixth of the second group of 32.
  EXPECT_EQ(offset_of<Layout::nk32>(2, 37, 96), 96 + 2 * 32 + 5);
  EXPECT_EQ(offset_of<Layout::tk32>(37, 2, 96), 96 + 2 * 32 + 5);
}

}  // namespace
}  // namespace sabre
