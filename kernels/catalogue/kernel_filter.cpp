#include "sabre/catalogue/kernel_filter.h"

#include <algorithm>

namespace sabre {
namespace {

template <class T>
bool agrees(const std::optional<T>& wanted, const T& value) {
  return !wanted || *wanted == value;
}

}  // namespace

bool KernelFilter::allows(const KernelDescription& kernel) const {
  const TileDescription& own = kernel.tile;
  const auto names_it = [&](const NamePattern& pattern) { return pattern.matches(kernel.name); };
  return tile.cta.matches(own.cta) && tile.cluster.matches(own.cluster) &&
         tile.warps.matches(own.warps) && tile.instruction.matches(own.instruction) &&
         agrees(tile.stages, own.stages) && agrees(op_class, own.op_class) &&
         agrees(min_cc, own.min_cc) && agrees(max_cc, own.max_cc) &&
         agrees(iterator_algorithm, kernel.iterator_algorithm) &&
         std::none_of(ignored.begin(), ignored.end(), names_it);
}

}  // namespace sabre
