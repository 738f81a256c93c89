#include <gmock/gmock.h>

#include "sabre/catalogue/direct/family.h"
#include "sabre/catalogue/name_pattern.h"
#include "support/small_group_layers.h"

namespace sabre {
namespace {

using enum NumericType;
using support::Layer;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Target hopper{.compute_capability = 90, .sm_count = 132, .shared_bytes = 227 << 10};
constexpr Target ada{.compute_capability = 89, .sm_count = 58, .shared_bytes = 99 << 10};

TEST(DirectFamily, ServesTheLayersOfRealNetworks) {
  for (const Problem& problem : support::small_group_problems()) {
    for (const Target& target : {hopper, ada}) {
      EXPECT_EQ(direct_family().specialists(problem, target).size(), 1);
      for (const KernelPointer& kernel : direct_family().search_space(problem, target)) {
        EXPECT_EQ(kernel->supports(problem, {}), Refusal{}) << kernel->description().name;
      }
    }
  }
}

TEST(DirectFamily, BuildsEachKernelFromItsName) {
  for (const Problem& problem : support::small_group_problems()) {
    for (const KernelPointer& kernel : direct_family().search_space(problem, hopper)) {
      const std::string& name = kernel->description().name;
      const KernelList built =
          direct_family().build(problem.signature, hopper, NamePattern{name}.spelt_request());
      ASSERT_EQ(built.size(), 1) << name;
      EXPECT_EQ(built.front()->description().name, name);
    }
  }
}

TEST(DirectFamily, SaysWhyItRefuses) {
  const auto reason = [](const Layer& layer) {
    const Problem problem = layer.problem(ProblemKind::fprop);
    EXPECT_THAT(direct_family().search_space(problem, hopper), IsEmpty());
    const KernelPointer kernel = direct_family().build(problem.signature, hopper, {}).at(0);
    return kernel->supports(problem, {}).value_or("");
  };
  EXPECT_THAT(reason({.channels = 96, .group = 24}), HasSubstr("1, 2, 4, 8, 16 or 32"));
  EXPECT_THAT(reason({.type = f32, .group = 4}), HasSubstr("f32 only with one channel"));
  EXPECT_THAT(reason({.channels = 58}), HasSubstr("multiple of 8"));
  EXPECT_THAT(reason({.rows = 31, .columns = 31}), HasSubstr("up to 128 taps"));
  EXPECT_THAT(reason({.group = 32, .rows = 7, .columns = 7}), HasSubstr("registers"));
  EXPECT_THAT(reason({.stride = 5}), HasSubstr("strides up to 4"));
}

TEST(DirectFamily, OffersNothingForProductsOrTheCpu) {
  const Problem product = make_gemm_problem({.a = {f16}, .b = {f16}, .d = {f16}}, {8, 8, 8});
  EXPECT_THAT(direct_family().specialists(product, hopper), IsEmpty());
  EXPECT_THAT(direct_family().search_space(product, hopper), IsEmpty());
  EXPECT_THAT(direct_family().build(product.signature, hopper, {}), IsEmpty());
  EXPECT_THAT(direct_family().search_space(Layer{}.problem(ProblemKind::fprop), {}), IsEmpty());
}

}  // namespace
}  // namespace sabre
