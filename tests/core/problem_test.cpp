#include "sabre/core/problem.h"

#include <set>

#include <gmock/gmock.h>

#include "sabre/core/tensor_description.h"

namespace sabre {
namespace {

using enum NumericType;
using testing::HasSubstr;
using testing::Optional;

constexpr Signature real{.a = {f16}, .b = {f16}, .c = {f16}, .d = {f16}};
constexpr Signature planar{ProblemKind::planar_complex, {f16}, {f16}, {f16}, {f16}};

TEST(Problem, PlanarStridesArePackedLinesThenPlanesThenBatches) {
  const Problem problem = make_gemm_problem(planar, {2, 5, 3}, 2);
  const auto& held = std::get<GemmPlanarComplexBatchedConfiguration>(problem.configuration);
  EXPECT_EQ(held.lda, 2);
  EXPECT_EQ(held.imag_stride_A, 6);
  EXPECT_EQ(held.batched_stride_A, 12);
  EXPECT_EQ(held.batched_stride_A + offset_of<Layout::column>(1, 2, held.lda), 17);
  EXPECT_EQ(problem.a().span(), 24);
}

TEST(Problem, TransposingTwiceChangesNothing) {
  Problem problem = make_gemm_problem(planar, {2, 5, 3}, 4, {Strides{.ld = 7, .batch = 0}});
  problem.alpha = {1, 2};
  EXPECT_EQ(transposed(problem).b(), transposed(problem.a()));
  EXPECT_EQ(transposed(transposed(problem)), problem);
}

TEST(Problem, EachBrokenRuleNamesItsFlag) {
  EXPECT_THAT(validate(make_gemm_problem(real, {8, 8, 8}, 1, {Strides{.ld = 7}})),
              Optional(HasSubstr("--lda=7 is too small")));
  EXPECT_THAT(validate(make_gemm_problem(real, {8, 0, 8})), Optional(HasSubstr("--n=0")));
  EXPECT_THAT(validate(make_gemm_problem(real, {INT32_MAX, INT32_MAX, 1}, INT32_MAX)),
              Optional(HasSubstr("larger than any memory")));
  Problem problem = make_gemm_problem(real, {8, 8, 8});
  problem.alpha = {1, 1};
  EXPECT_THAT(validate(problem), Optional(HasSubstr("--alpha has an imaginary part")));
}

bool overlaps(const Matrix& d) {
  std::set<int64_t> seen;
  const int64_t count = d.rows * d.columns * d.planes * d.batches;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t matrix = i / (d.rows * d.columns);
    seen.insert(i % d.rows + i / d.rows % d.columns * d.ld + matrix % d.planes * d.imag_stride +
                matrix / d.planes * d.batch_stride);
  }
  return std::ssize(seen) != count;
}

TEST(Problem, OutputsAreRefusedExactlyWhenTheyOverlap) {
  for (int64_t i = 0; i < int64_t{7} * 30 * 30; ++i) {
    const Strides strides{.ld = 2 + i % 7, .batch = i / 7 % 30, .imag = i / 7 / 30};
    for (const Signature& signature : {real, planar}) {
      const Problem problem = make_gemm_problem(signature, {2, 3, 1}, 3, {{{}, {}, {}, strides}});
      ASSERT_EQ(validate(problem).has_value(), overlaps(problem.d()))
          << *strides.ld << ' ' << *strides.batch << ' ' << *strides.imag;
    }
  }
}

TEST(TensorDescription, EveryMemberIsEnforced) {
  const TensorDescription description{f16, Layout::column, 8, 10, 12};
  const auto check = [&](int64_t rows, int64_t ld, MatrixFormat format = {f16}) {
    return check_operand(description, {.format = format, .rows = rows, .columns = 2, .ld = ld},
                         'A');
  };
  EXPECT_EQ(check(1001, 1008), std::nullopt);
  EXPECT_THAT(check(1001, 1001), Optional(HasSubstr("try --lda=1008")));
  EXPECT_THAT(check(1024, 1024), Optional(HasSubstr("below 2^10")));
  EXPECT_THAT(check(8, 4096), Optional(HasSubstr("lda must be below 2^12")));
  EXPECT_THAT(check(8, 8, {bf16}), Optional(HasSubstr("not bf16:column")));
  EXPECT_THAT(check(8, 8, {f16, Layout::row}), Optional(HasSubstr("not f16:row")));
}

}  // namespace
}  // namespace sabre
