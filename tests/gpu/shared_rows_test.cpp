// Convolutions whose taps share the rows of the image, which random extents seldom bring about.
#include <vector>

#include "sabre/catalogue/wgmma/family.h"
#include "support/example_problems.h"
#include "support/kernel_test.h"

namespace sabre::support {
namespace {

std::vector<ConvGeometry> whole_row_geometries(ProblemKind direction, Layout layout) {
  const ConvAxis depth = layout == Layout::ndhwc ? conv_axis(5, 3, 1) : ConvAxis{};
  const ConvAxis same = conv_axis(32, 3, 1);
  std::vector<ConvGeometry> all = {
      {3, 32, 32, 1, {depth, same, same}},
      {2, 40, 72, 1, {depth, same, conv_axis(32, 5, 2)}, true},
      {2, 64, 24, 1, {depth, conv_axis(32, 3, 2, 1, 2), conv_axis(16, 1)}}};
  if (direction == ProblemKind::fprop) {  // So narrow a tile takes no strided dgrad.
    all.push_back({1, 32, 32, 1, {depth, conv_axis(18, 3), conv_axis(64, 3, 1, 2)}});
  }
  return all;
}

class SharedRowsTest : public KernelTest,
                       public ::testing::WithParamInterface<std::tuple<ProblemKind, Layout>> {};

TEST_P(SharedRowsTest, Pass) {
  using enum NumericType;
  const auto [direction, layout] = GetParam();
  const Signature signature = conv_signature(direction, f16, f32, f16, layout);
  const KernelList kernels =
      wgmma_family().build(signature, gpu().target(), {.cta = {256, 32, 96}});
  if (gpu().target().compute_capability != 90) GTEST_SKIP() << "it needs a Hopper GPU";
  ASSERT_FALSE(kernels.empty());
  for (const ConvGeometry& geometry : whole_row_geometries(direction, layout)) {
    expect_right(*kernels.front(), make_conv_problem(signature, geometry), {});
  }
}

INSTANTIATE_TEST_SUITE_P(Wgmma, SharedRowsTest,
                         ::testing::Combine(::testing::Values(ProblemKind::fprop,
                                                              ProblemKind::dgrad),
                                            ::testing::Values(Layout::nhwc, Layout::ndhwc)));

}  // namespace
}  // namespace sabre::support
