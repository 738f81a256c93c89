#pragma once

#include <cstdint>

#include "sabre/core/shared/integers.h"

namespace sabre::wgmma {

/// Bytes of k that one wgmma consumes, whatever the type.
constexpr int instruction_depth_bytes = 32;

/// Where TMA and wgmma put byte `offset` of an aligned tile whose lines are `width` bytes long.
constexpr uint32_t swizzled(uint32_t offset, int width) {
  return offset ^ ((offset >> 7) & (width / 16 - 1)) << 4;
}

/// One piece of A or B in a pipeline stage. It is cut along its contiguous axis into slabs, each
/// one swizzle width wide, which follow one another.
struct OperandTile {
  int extent = 0;  ///< Along m for A, along n for B.
  int depth = 0;   ///< Along k.
  int element_bytes = 0;
  bool k_major = true;
  int sharers = 1;        ///< Blocks of the cluster that need this tile; each loads a part for all.
  int widest_slab = 128;  ///< In bytes.

  constexpr int lines() const { return k_major ? extent : depth; }
  constexpr int line_bytes() const { return (k_major ? depth : extent) * element_bytes; }
  constexpr int bytes() const { return lines() * line_bytes(); }
  /// Rounded up so that what follows starts a swizzle pattern.
  constexpr int padded_bytes() const { return round_up(bytes(), 1024); }

  constexpr int swizzle_bytes() const { return smaller(widest_slab, line_bytes() & -line_bytes()); }
  constexpr int slabs() const { return line_bytes() / swizzle_bytes(); }
  constexpr int slab_bytes() const { return lines() * swizzle_bytes(); }
  constexpr int slab_elements() const { return swizzle_bytes() / element_bytes; }
  /// The lines of each slab that one block loads.
  constexpr int box_lines() const { return lines() / sharers; }

  constexpr bool is_loadable() const {
    return swizzle_bytes() >= 32 && lines() % (8 * sharers) == 0 && box_lines() <= 256 &&
           (k_major || element_bytes == 2);
  }

  /// The start of what instruction number `step` along k reads, from `first` along m or n on.
  constexpr int offset(int first, int step) const {
    const int k_bytes = step * instruction_depth_bytes;
    const int line = k_major ? first : k_bytes / element_bytes;
    const int in_line = k_major ? k_bytes : first * element_bytes;
    return in_line / swizzle_bytes() * slab_bytes() + line * swizzle_bytes() +
           in_line % swizzle_bytes();
  }

  /// A matrix descriptor for this layout, without the start address.
  constexpr uint64_t descriptor() const {
    const uint64_t leading_bytes = k_major ? 16 : slab_bytes();
    const uint64_t stride_bytes = uint64_t{8} * swizzle_bytes();
    const uint64_t mode = smaller(3, 128 / swizzle_bytes());
    return leading_bytes >> 4 << 16 | stride_bytes >> 4 << 32 | mode << 62;
  }
};

}  // namespace sabre::wgmma
