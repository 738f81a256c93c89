// Wrong kernels that the verifier must reject, on any device.
#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "sabre/reference/verifier.h"
#include "support/example_problems.h"
#include "support/plain_plan.h"

namespace sabre::support {

struct PlantedFault {
  std::string name;
  Problem problem;
  Fault fault;
  std::string message;  ///< A part of the verdict's.
};

inline std::vector<PlantedFault> planted_faults() {
  using enum NumericType;
  using enum Fault;
  const auto product = [](NumericType input, NumericType accumulator, NumericType output,
                          GemmCoord size) {
    return make_gemm_problem(plain_signature(input, accumulator, output), size);
  };
  const Signature half = plain_signature(f16, f32, f16);
  const Problem packed = make_gemm_problem(half, {13, 9, 40}, 3);
  const Problem padded = make_gemm_problem(half, {13, 9, 40}, 3, {{{}, {}, {}, {.ld = 16}}});
  const Problem table =
      make_gemm_problem(plain_signature(f16, f32, f16, ProblemKind::array), {5, 4, 6}, 9);
  Problem planar =
      make_gemm_problem(plain_signature(bf16, f32, f32, ProblemKind::planar_complex), {5, 4, 6}, 2);
  planar.signature.b.conjugate = true;
  Problem complex = product(cf64, cf64, cf64, {5, 4, 6});
  complex.signature.a.conjugate = true;

  return {
      {"NoWrites", packed, no_writes, "351 of 351 values of D are wrong"},
      {"NoWritesOfIntegers", product(s8, s32, s8, {1, 1, 3}), no_writes, "1 of 1 values"},
      {"LostLastK", packed, lost_last_k, "exact pass: 351 of 351"},
      {"WrongLastElement", packed, wrong_last_element,
       "1 of 351 values of D are wrong; the first, at row 12, column 8, batch 2, is"},
      {"NanInOneElement", packed, nan_in_one_element, "nan where"},
      {"LastBatchLeftOut", packed, last_batch_left_out, "row 0, column 0, batch 2"},
      {"BetaIgnored", with_scalars(packed, 1, 0.25), beta_ignored, "exact pass"},
      {"CReadWhenBetaIsZero", packed, c_read_when_beta_is_zero, "nan where"},
      {"PlanarConjugateMissed", planar, conjugate_missed, "real part"},
      {"ComplexConjugateMissed", complex, conjugate_missed, "real part"},
      {"TableTakenAsStrided", table, table_taken_as_strided, "values of D are wrong"},

      {"Tf32ForF32", product(f32, f32, f32, {9, 9, 16}), inputs_rounded_to_tf32, "real-valued"},
      {"Tf32ForF32AtLongK", product(f32, f32, f32, {4, 4, 65536}), inputs_rounded_to_tf32,
       "real-valued"},
      {"F16SumForF32", product(f16, f32, f32, {16, 16, 5500}), sum_rounded_to_f16, "RMS error"},

      {"LostTermInBf16", product(bf16, f32, bf16, {1, 1, 65536}), lost_term_in_one_element,
       "exact"},
      {"LostTermInFp8", product(fe5m2, f32, fe5m2, {2, 2, 9001}), lost_term_in_one_element,
       "exact"},
      {"LostTermInS4", product(s4, s32, s4, {2, 2, 5000}), lost_term_in_one_element, "exact"},
      {"LostTermWithInexactScalars", with_scalars(product(f16, f32, f16, {2, 2, 9000}), 0.3, -0.7),
       lost_term_in_one_element, "exact"},
      {"LostTermWithTinyAlpha", with_scalars(product(s8, s32, s8, {2, 2, 900}), 0.001, 0),
       lost_term_in_one_element, "exact"},
      {"LostKOfUnsigned", product(u8, s32, s8, {9, 9, 3000}), lost_middle_k, "exact"},
      {"LostKOfUnsignedInRounds", product(u4, s32, s4, {2, 3, 200}), lost_last_k, "exact"},
      {"LostKInF16Sum", product(f16, f16, f16, {3, 3, 65536}), lost_middle_k, "exact"},

      {"WritePastTheEnd", packed, write_past_the_end,
       "1 bytes outside the elements of D were written, the first at byte 702 "},
      {"WriteBeforeTheStart", packed, write_before_the_start, "at byte -1 "},
      {"WriteInPadding", padded, write_in_padding, "at byte 26 "},
      {"WritePastTheWorkspace", packed, write_past_the_workspace, "outside the workspace"},
      {"InputModified", packed, input_modified, "the memory of B was written"},
      {"WorkspaceTakenAsZero", packed, workspace_taken_as_zero, "values of D are wrong"},
  };
}

/// The same plan without its fault must then pass, on the same verifier.
inline void expect_rejected(Workbench& workbench, const PlantedFault& planted) {
  SCOPED_TRACE(planted.name);
  Device& device = workbench.device();
  Verifier verifier(workbench, planted.problem, {}, 1);
  const Verdict wrong = verifier.check(PlainPlan(device, planted.problem, planted.fault));
  EXPECT_EQ(wrong.outcome, Outcome::incorrect);
  EXPECT_THAT(wrong.message, ::testing::HasSubstr(planted.message));
  const Verdict right = verifier.check(PlainPlan(device, planted.problem));
  EXPECT_EQ(right.outcome, Outcome::passed) << right.message;
}

}  // namespace sabre::support
