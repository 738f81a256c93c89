#pragma once

#include <optional>
#include <vector>

#include "sabre/catalogue/family.h"
#include "sabre/device/multistage/config.h"

namespace sabre::multistage {

/// An entry of a family's table of tiles.
struct Tiling {
  Shape tile;
  int stages = 3;              ///< Fewer where shared memory has no room for so many.
  std::optional<Shape> warps;  ///< If not the usual ones.
  /// If not the family's best one. Where the target lacks it, the best one serves.
  std::optional<Instruction> instruction;
};

/// For batches of small matrices, which need many blocks in flight.
constexpr Shape one_warp{1, 1, 1};

struct Tilings {
  std::vector<Tiling> curated;
  std::vector<Tiling> others;  ///< For searches, and for shapes that the curated ones do not suit.
};

/// What the mma.sync and SIMT families share: all but their tables.
class Family : public KernelFamily {
 public:
  KernelList curated(const Signature& signature, const Target& target) const final;
  KernelList build(const Signature& signature, const Target& target,
                   const TileRequest& request) const final;
  KernelList specialists(const Problem& problem, const Target& target) const final;
  KernelList search_space(const Problem& problem, const Target& target) const final;

 private:
  /// The instructions that can multiply a signature, best first; none if it is not served.
  virtual std::vector<Instruction> instructions(const Signature& signature,
                                                const Target& target) const = 0;
  virtual Tilings tilings(const Signature& signature) const = 0;
  /// Whether another family is plainly faster, so that a search need not try this one.
  virtual bool is_outclassed(const Problem& problem, const Target& target) const = 0;

  std::vector<Instruction> usable_instructions(const Signature& signature,
                                               const Target& target) const;
  std::vector<Tiling> all_tilings(const Signature& signature) const;
  /// Every tiling, with the likely fastest for the problem first.
  std::vector<Config> ranked(const Problem& problem, const Target& target) const;
};

}  // namespace sabre::multistage
