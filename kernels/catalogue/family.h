#pragma once

#include <optional>

#include "sabre/core/kernel.h"

namespace sabre {

/// A shape of which only some extents are given.
struct PartialShape {
  std::optional<int> m;
  std::optional<int> n;
  std::optional<int> k;

  /// `shape` with the given extents in place of its own.
  Shape over(Shape shape) const {
    return {m.value_or(shape.m), n.value_or(shape.n), k.value_or(shape.k)};
  }
  bool matches(Shape shape) const { return over(shape) == shape; }
  bool operator==(const PartialShape&) const = default;
};

/// Compile-time knobs that flags or a name pattern fix.
struct TileRequest {
  PartialShape cta;
  PartialShape cluster;
  PartialShape warps;
  PartialShape instruction;
  std::optional<int> stages;
  std::optional<int> alignment;  ///< As in the name: of A and B, in elements.

  bool operator==(const TileRequest&) const = default;
};

/// The kernels that one template can build. A family returns nothing for a signature or a target
/// that it does not serve. Making a kernel is cheap: nothing is compiled until it is prepared.
class KernelFamily {
 public:
  virtual ~KernelFamily() = default;

  /// One word of letters and digits, by which tests are selected.
  virtual const char* label() const = 0;

  /// The few kernels that run by default, at the family's best alignment.
  virtual KernelList curated(const Signature& signature, const Target& target) const = 0;

  /// Every variant that can be built with the knobs of the request, the others taking curated
  /// values; most useful first, with no name twice. It reaches every kernel that the family names
  /// anywhere, given the knobs that are spelt in that name.
  virtual KernelList build(const Signature& signature, const Target& target,
                           const TileRequest& request) const = 0;

  /// At most two kernels that run by default beside the curated ones, for a problem whose shape
  /// none of those suits: a skinny one, or a batch of tiny matrices.
  virtual KernelList specialists(const Problem& /*problem*/, const Target& /*target*/) const {
    return {};
  }

  /// The kernels that could be the fastest for a problem, at the alignment that it allows.
  virtual KernelList search_space(const Problem& problem, const Target& target) const = 0;
};

}  // namespace sabre
