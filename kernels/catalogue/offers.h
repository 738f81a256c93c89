// Finds the kernels that one name pattern stands for, whatever the problem.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sabre/catalogue/kernel_filter.h"

namespace sabre {

/// The most kernels that one pattern or tile filter takes from outside the curated set.
constexpr size_t max_built_kernels = 32;

/// The kernels of one family that match, at its best alignment.
struct Shelf {
  const KernelFamily* family = nullptr;
  KernelList kernels;
};

/// The kernels of one signature that match one pattern.
struct Offer {
  Signature signature;
  NamePattern pattern;
  TileRequest request;               ///< What the filter and the pattern fix between them.
  std::vector<Shelf> shelves;        ///< In order of preference. None is empty.
  size_t limit = max_built_kernels;  ///< The most kernels that a problem may take.
};

struct Offers {
  std::vector<Offer> offers;
  bool cut_short = false;  ///< More than `max_built_kernels` match.
};

/// Looks among the curated kernels of the usual signatures, and only if none matches, in ever
/// more of what the families can build. A kernel's whole name finds that kernel alone.
Offers find_offers(std::span<const KernelFamily* const> families, const Target& target,
                   const KernelFilter& filter, const NamePattern& pattern);

/// The kernels that pass both a filter and a pattern.
KernelList passing(KernelList kernels, const KernelFilter& filter, const NamePattern& pattern);

}  // namespace sabre
