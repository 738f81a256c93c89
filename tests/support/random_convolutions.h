// Seeded, valid convolutions that reach for the awkward cases.
#pragma once

#include <algorithm>
#include <cmath>

#include "support/describe_problem.h"
#include "support/random_draws.h"

namespace sabre::support {

/// The limits' extent is the most channels of a usual problem.
class ConvolutionGenerator : public RandomDraws {
 public:
  using RandomDraws::RandomDraws;

  /// Most are channels-last, which is all that some families take.
  Signature signature() {
    static const auto rules =
        signatures_by_rule({ProblemKind::fprop, ProblemKind::dgrad, ProblemKind::wgrad});
    const auto& rule = rules[between(0, std::ssize(rules) - 1)];
    const Signature signature = pick(rule);
    return is_channels_last(signature.a.layout) || is_interleaved(signature.a.layout) ? signature
                                                                                      : pick(rule);
  }

  /// When `aligned`, the channels of a pixel fill a multiple of 16 bytes.
  Problem problem(const Signature& signature, bool aligned) {
    return draw_until_valid(signature, [&] {
      ConvGeometry geometry;
      choose_channels(geometry, signature, aligned);
      choose_filter(geometry, signature);
      return geometry;
    });
  }

  /// One more for a kernel that takes `first`. Half keep its filter and the widths of its groups,
  /// which a kernel may have been built for.
  Problem another(const Problem& first) {
    if (one_in(2)) return problem(first.signature, one_in(2));
    return draw_until_valid(first.signature, [&] {
      ConvGeometry geometry = first.geometry();
      const int factor = geometry.groups > 1 ? small(1, 3) : 1;
      for (int* count : {&geometry.groups, &geometry.c, &geometry.k}) *count *= factor;
      return geometry;
    });
  }

 private:
  int small(int64_t low, int64_t high) { return static_cast<int>(between(low, high)); }

  static int first_axis(const Signature& signature) {
    return ConvGeometry::rank - traits(signature.a.layout).spatial_rank;
  }

  template <class DrawFilter>
  Problem draw_until_valid(const Signature& signature, DrawFilter draw_filter) {
    while (true) {
      ConvGeometry geometry = draw_filter();
      choose_images(geometry, signature);
      Problem problem = make_conv_problem(signature, geometry);
      choose_scalars(problem);
      if (is_verifiable(problem) && is_affordable(problem)) return problem;
    }
  }

  /// A product that is thinner than a tile costs as much as one that fills it.
  bool is_affordable(const Problem& problem) const {
    const auto [m, n, k] = problem.size();
    const int64_t least = limits().extent / 8;
    const int64_t padded = std::max(m, least) * std::max(n, least) * std::max(k, least);
    return padded * problem.batch_count <= limits().products;
  }

  void choose_channels(ConvGeometry& geometry, const Signature& signature, bool aligned) {
    const int interleave = traits(signature.a.layout).interleave;
    const int step = std::max(interleave, aligned ? full_alignment(signature.a.element) : 1);
    const auto count = [&](int64_t most) {
      return round_up(one_in(6) ? pick<int>({1, 3}) : static_cast<int>(extent(most)), step);
    };
    const int64_t usual = limits().extent;
    const int64_t kind = interleave > 1 ? 0 : between(0, 9);
    if (kind < 6) {
      geometry.c = count(one_in(8) ? 4 * usual : usual);
      geometry.k = count(one_in(8) ? 4 * usual : usual);
    } else if (kind < 8) {  // Depthwise, at times with a multiplier.
      geometry.c = geometry.groups = count(usual);
      geometry.k = geometry.c * pick<int>({1, 1, 1, 1, 2, 3});
    } else if (kind < 9) {
      const int width = pick<int>({2, 3, 4, 4, 8, 8, 16});
      geometry.groups = ceil_div(count(usual), width) + (aligned ? 0 : 1);
      geometry.c = geometry.groups * width;
      geometry.k = geometry.groups * (one_in(4) ? small(1, 16) : width);
    } else {
      geometry.groups = small(2, 5);
      geometry.c = geometry.groups * count(usual / 2);
      geometry.k = geometry.groups * count(usual / 2);
    }
  }

  /// One in three is square, as in most networks.
  void choose_filter(ConvGeometry& geometry, const Signature& signature) {
    const bool square = one_in(3);
    const ConvAxis common{.filter = pick<int>({1, 3, 3, 3, 5, 7}), .stride = pick<int>({1, 1, 2})};
    for (int i = first_axis(signature); i < ConvGeometry::rank; ++i) {
      geometry.axes[i] = square ? common : awkward_filter();
    }
    geometry.flipped = one_in(3);
  }

  ConvAxis awkward_filter() {
    return {.filter = one_in(20) ? small(8, 41) : pick<int>({1, 1, 2, 3, 3, 4, 5, 7}),
            .stride = one_in(30) ? small(5, 11) : pick<int>({1, 1, 1, 2, 2, 3, 4}),
            .dilation = one_in(30) ? small(4, 40) : pick<int>({1, 1, 1, 1, 2, 3})};
  }

  /// Some have more tiles than a GPU has multiprocessors.
  void choose_images(ConvGeometry& geometry, const Signature& signature) {
    const auto pixels = static_cast<double>(limits().extent * pick<int64_t>({1, 4, 16, 16, 400}));
    geometry.n = pick<int>({1, 1, 2, 3, 5, 8, 17});
    const double side =
        std::pow(pixels / geometry.n, 1.0 / traits(signature.a.layout).spatial_rank);
    const bool explicit_output = one_in(6);
    for (int i = first_axis(signature); i < ConvGeometry::rank; ++i) {
      ConvAxis& axis = geometry.axes[i];
      axis.input =
          one_in(12) ? small(1, 3) : small(std::lround(side / 2), std::lround(1.5 * side) + 1);
      axis.pad = pad((axis.filter - 1) * axis.dilation + 1);
      axis.output = static_cast<int>(implied_output(axis)) + (explicit_output ? small(-2, 3) : 0);
    }
  }

  /// None, the usual half of the filter's span, or up to more than all of it.
  int pad(int span) {
    if (one_in(60)) return small(0, limits().extent * 2 / 3);
    return pick<int>({0, span / 2, span / 2, small(0, span + 2)});
  }
};

}  // namespace sabre::support
