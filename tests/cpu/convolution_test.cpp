// Convolutions along one axis, small enough to check by hand.
#include <cmath>

#include <gmock/gmock.h>

#include "cpu/products.h"
#include "sabre/cpu/cpu_family.h"

namespace sabre {
namespace {

using enum ProblemKind;
using testing::ElementsAre;
using Values = std::vector<float>;

Problem along_width(ProblemKind direction, ConvAxis width, ConvGeometry geometry = {},
                    Layout layout = Layout::nhwc) {
  const MatrixFormat format{NumericType::f32, layout};
  width.output = static_cast<int>(implied_output(width));
  geometry.axes[2] = width;
  return make_conv_problem({direction, format, format, format, format}, geometry);
}

Values result_of(const Problem& problem, const Values& a, const Values& b, const Values& c = {}) {
  return product(*cpu_family().curated(problem.signature, {}).at(0), problem, a, b, c);
}

TEST(CpuConvolution, PadsDilatesAndFlips) {
  const ConvAxis width{.input = 4, .filter = 2, .pad = 1, .dilation = 2};
  EXPECT_THAT(result_of(along_width(fprop, width), {1, 2, 3, 4}, {10, 1}),
              ElementsAre(2, 13, 24, 30));
  EXPECT_THAT(result_of(along_width(fprop, width, {.flipped = true}), {1, 2, 3, 4}, {10, 1}),
              ElementsAre(20, 31, 42, 3));
}

TEST(CpuConvolution, AStridedDgradWritesInputsThatNoTapReaches) {
  Problem problem = along_width(dgrad, {.input = 6, .filter = 2, .stride = 3});
  problem.beta = 1;
  EXPECT_THAT(result_of(problem, {1, 2}, {10, 20}, {1, 2, 3, 4, 5, 6}),
              ElementsAre(11, 22, 3, 24, 45, 6));
}

TEST(CpuConvolution, DepthwiseChannelsStayApartInEachLayout) {
  const ConvAxis width{.input = 3, .filter = 2};
  const ConvGeometry depthwise{.c = 2, .k = 2, .groups = 2};
  EXPECT_THAT(result_of(along_width(wgrad, width, depthwise), {1, 10, 2, 20}, {1, 4, 2, 5, 3, 6}),
              ElementsAre(5, 8, 140, 170));
  EXPECT_THAT(result_of(along_width(fprop, width, depthwise, Layout::nchw), {1, 2, 3, 4, 5, 6},
                        {1, 10, 1, INFINITY}),
              ElementsAre(21, 32, INFINITY, INFINITY));
}

}  // namespace
}  // namespace sabre
