#include "sabre/catalogue/direct/family.h"

#include <algorithm>

#include "sabre/catalogue/direct/kernel.h"
#include "sabre/catalogue/direct/search.h"

namespace sabre {
namespace {

bool serves(const Signature& signature, const Target& target) {
  const NumericType input = signature.a.element;
  return target.is_gpu() && is_convolution(signature.kind) && signature.a.layout == Layout::nhwc &&
         signature.accumulator == NumericType::f32 && signature.math == MathMode::standard &&
         (bits(input) == 16 || input == NumericType::f32);
}

KernelList most_promising(const Problem& problem, const Target& target, size_t count) {
  if (!serves(problem.signature, target) || direct::check_geometry(problem)) return {};
  KernelList kernels;
  for (const direct::Tiling& tiling : direct::ranked_tilings(problem, target)) {
    if (kernels.size() == count) break;
    kernels.push_back(direct::make_kernel(problem.signature, target, tiling));
  }
  return kernels;
}

class DirectFamily final : public KernelFamily {
 public:
  const char* label() const override { return "direct"; }

  KernelList curated(const Signature& /*signature*/, const Target& /*target*/) const override {
    return {};
  }

  /// The extents of the tile are its rows, its columns and its channels.
  KernelList build(const Signature& signature, const Target& target,
                   const TileRequest& request) const override {
    if (!serves(signature, target)) return {};
    const int chunk = full_alignment(signature.a.element);
    const auto [rows, columns, channels] = request.cta.over({8, 16, 4 * chunk});
    if (channels % chunk != 0 || request.alignment.value_or(chunk) != chunk) return {};
    const direct::Tiling tiling{rows, columns, channels / chunk, request.stages.value_or(2)};
    const KernelPointer kernel = direct::make_kernel(signature, target, tiling);
    return kernel ? KernelList{kernel} : KernelList{};
  }

  KernelList specialists(const Problem& problem, const Target& target) const override {
    const bool grouped = is_convolution(problem.signature.kind) && problem.geometry().groups > 1;
    return grouped ? most_promising(problem, target, 1) : KernelList{};
  }

  KernelList search_space(const Problem& problem, const Target& target) const override {
    return most_promising(problem, target, 8);
  }
};

}  // namespace

const KernelFamily& direct_family() {
  static const DirectFamily family;
  return family;
}

}  // namespace sabre
