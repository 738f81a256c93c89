// Products small enough to check by hand, on every instruction set and on OpenBLAS.
#include <array>
#include <cmath>
#include <complex>

#include <gmock/gmock.h>

#include "cpu/products.h"
#include "sabre/cpu/cpu_family.h"
#include "sabre/reference/vendor/openblas.h"

namespace sabre {
namespace {

using enum NumericType;
using testing::ElementsAreArray;

template <class Output, class Input>
struct Case {
  std::vector<Input> a;
  std::vector<Input> b;
  std::vector<Output> c;
  std::vector<Output> d;
};

KernelList every_kernel(const Signature& signature) {
  KernelList kernels = cpu_family().build(signature, {}, {});
  EXPECT_FALSE(kernels.empty());
  if (KernelPointer vendor = openblas_kernel(signature)) kernels.push_back(vendor);
  return kernels;
}

template <class Output, class Input>
void check(const Problem& problem, const Case<Output, Input>& given) {
  ASSERT_EQ(validate(problem), Refusal());
  for (const KernelPointer& kernel : every_kernel(problem.signature)) {
    EXPECT_THAT(product(*kernel, problem, given.a, given.b, given.c), ElementsAreArray(given.d))
        << kernel->description().name;
  }
}

/// Each element of the column A, times the single element of B.
Problem scaling(NumericType input, NumericType accumulator, NumericType output, int64_t m) {
  return make_gemm_problem(plain_signature(input, accumulator, output), {m, 1, 1});
}

TEST(WorkedCases, ScalesByAlphaAndBetaAndLeavesPaddingAlone) {
  Signature signature = plain_signature(f64, f64, f64);
  signature.a.layout = Layout::row;
  Problem problem = make_gemm_problem(signature, {2, 2, 3}, 1, {{{}, {}, {}, {.ld = 3}}});
  problem.alpha = 2;
  problem.beta = -1;
  check<double, double>(problem, {.a = {1, 2, 3, 4, 5, 6},
                                  .b = {1, 0, 1, 0, 2, 0},
                                  .c = {1, 2, 3, 4},
                                  .d = {7, 18, 0, 5, 16}});
}

TEST(WorkedCases, DoesNotReadCWhenBetaIsZero) {
  check<float, float>(scaling(f32, f32, f32, 1), {.a = {3}, .b = {2}, .c = {NAN}, .d = {6}});
}

TEST(WorkedCases, ConjugatesAndScalesComplexNumbers) {
  using Complex = std::complex<float>;
  Signature signature = plain_signature(cf32, cf32, cf32);
  signature.a.conjugate = true;
  Problem problem = make_gemm_problem(signature, {1, 1, 1});
  problem.alpha = {0, 1};
  problem.beta = {2, 1};
  // i (1 - 2i)(3 + 4i) + (2 + i)(1 + i) = (2 + 11i) + (1 + 3i)
  check<Complex, Complex>(problem, {.a = {{1, 2}}, .b = {{3, 4}}, .c = {{1, 1}}, .d = {{3, 14}}});
}

TEST(WorkedCases, MultipliesPlanesAtTheirStrides) {
  Signature signature = plain_signature(bf16, f32, f32);
  signature.kind = ProblemKind::planar_complex;
  signature.b.conjugate = true;
  const Problem problem =
      make_gemm_problem(signature, {1, 1, 1}, 1, {{{.imag = 2}, {}, {}, {.imag = 3}}});
  // (1 + 2i)(3 - 4i) = 11 + 2i
  check<float, uint16_t>(
      problem, {.a = {0x3f80, 0xffff, 0x4000}, .b = {0x4040, 0x4080}, .d = {11, 0, 0, 2}});
}

TEST(WorkedCases, FollowsPointerArrays) {
  Signature signature = plain_signature(f32, f32, f32);
  signature.kind = ProblemKind::array;
  const Problem problem = make_gemm_problem(signature, {1, 1, 1}, 2);
  const std::array<float, 3> inputs = {2, 3, 5};
  const std::array<const float*, 2> a = {&inputs[2], inputs.data()};
  const std::array<const float*, 2> b = {&inputs[1], &inputs[1]};
  CpuDevice device;
  for (const KernelPointer& kernel : every_kernel(signature)) {
    std::array<float, 2> outputs = {};
    std::array<float*, 2> d = {&outputs[1], outputs.data()};
    run_kernel(*kernel, problem, {a.data(), b.data(), nullptr, d.data()}, device);
    EXPECT_THAT(outputs, testing::ElementsAre(6, 15)) << kernel->description().name;
  }
}

TEST(WorkedCases, WidensSubnormalsAndExtremes) {
  check<float, uint16_t>(scaling(f16, f32, f32, 4), {.a = {0x0001, 0x83ff, 0x7bff, 0xfc00},
                                                     .b = {0x3c00},
                                                     .d = {0x1p-24, -0x3ffp-24, 65504, -INFINITY}});
  check<float, uint8_t>(scaling(fe4m3, f32, f32, 3),
                        {.a = {0x01, 0x78, 0xfe}, .b = {0x38}, .d = {0x1p-9, 256, -448}});
}

TEST(WorkedCases, RoundsF16ToNearestEvenAndOverflows) {
  // Times 1.5: ties at 1.5 and 4.5 units of the last place, and a product past 65504.
  check<uint16_t, uint16_t>(scaling(f16, f32, f16, 5),
                            {.a = {0x3c01, 0x3c03, 0x0001, 0x0003, 0x7bff},
                             .b = {0x3e00},
                             .d = {0x3e02, 0x3e04, 0x0002, 0x0004, 0x7c00}});
}

TEST(WorkedCases, SaturatesFp8AndKeepsNan) {
  check<uint8_t, uint8_t>(scaling(fe4m3, f32, fe4m3, 3),
                          {.a = {0x38, 0xf8, 0x7f}, .b = {0x40}, .d = {0x40, 0xfe, 0x7f}});
  check<uint8_t, uint8_t>(scaling(fe5m2, f32, fe5m2, 1), {.a = {0x7b}, .b = {0x40}, .d = {0x7b}});
}

TEST(WorkedCases, RoundsInputsToTf32WhenAsked) {
  Problem problem = scaling(f32, f32, f32, 2);
  problem.signature.math = MathMode::tf32;
  check<float, float>(problem,
                      {.a = {0x1.001p0, 0x1.003p0}, .b = {0x1.001p0}, .d = {1, 0x1.004p0}});
}

TEST(WorkedCases, RoundsAndSaturatesNarrowIntegers) {
  Problem problem = scaling(s8, s32, s8, 4);
  problem.alpha = 0.5;
  check<int8_t, int8_t>(problem, {.a = {1, 3, 100, -100}, .b = {3}, .d = {2, 4, 127, -128}});
  // A is 1, -2, 7, and the high half of D's last byte is not D's.
  check<uint8_t, uint8_t>(scaling(s4, s32, s4, 3),
                          {.a = {0xe1, 0x57}, .b = {2}, .d = {0xc2, 0x07}});
}

TEST(WorkedCases, WrapsS32) {
  Problem problem = scaling(u8, s32, s32, 1);
  problem.alpha = 1 << 24;
  check<int32_t, uint8_t>(problem, {.a = {255}, .b = {1}, .d = {-(1 << 24)}});
}

TEST(WorkedCases, ReadsInterleavedLayouts) {
  Signature signature = plain_signature(s8, s32, s32);
  signature.a.layout = Layout::nk32;
  signature.b.layout = Layout::tk32;
  Case<int32_t, int8_t> given{
      .a = std::vector<int8_t>(128), .b = std::vector<int8_t>(64), .d = {6, 35}};
  given.a[1] = 2;   // A(0, 1)
  given.a[96] = 5;  // A(1, 32)
  given.b[1] = 3;
  given.b[32] = 7;
  check(make_gemm_problem(signature, {2, 1, 33}), given);
}

}  // namespace
}  // namespace sabre
