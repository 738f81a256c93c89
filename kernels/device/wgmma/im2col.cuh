#pragma once

#include <cstdint>

#include "sabre/core/shared/tensor_map.h"
#include "sabre/device/wgmma/barriers.cuh"
#include "sabre/device/wgmma/config.h"
#include "sabre/device/wgmma/window.h"

// The eight forms of the instruction take the same operands, and each names those that it needs.
#define SABRE_LOAD_IMAGE(rank, mode, operands)                         \
  if constexpr (Multicast) {                                           \
    SABRE_ISSUE(rank, mode, ".multicast::cluster " operands ", %11;"); \
  } else {                                                             \
    SABRE_ISSUE(rank, mode, " " operands ";");                         \
  }
#define SABRE_ISSUE(rank, mode, rest)                                                            \
  asm volatile("cp.async.bulk.tensor." rank ".shared::cluster.global" mode                       \
               ".mbarrier::complete_tx::bytes" rest ::"r"(to),                                   \
               "l"(&map), "r"(done.address), "r"(run.channel), "r"(base.at[2]), "r"(base.at[1]), \
               "r"(base.at[0]), "r"(base.item), "h"(static_cast<uint16_t>(run.offsets[2])),      \
               "h"(static_cast<uint16_t>(run.offsets[1])),                                       \
               "h"(static_cast<uint16_t>(run.offsets[0])), "h"(mask)                             \
               : "memory")

namespace sabre::wgmma {

/// Loads a run of channels of consecutive pixels, from the one at `base` on. Padding, and pixels
/// past the last image, read as zeros. `mask` is for a multicast.
template <ImageConfig Image, bool Multicast>
__forceinline__ void gather_box(uint32_t to, const TensorMap& map, conv::GridPoint base,
                                const ChannelRun& run, Barrier done, uint16_t mask) {
  if constexpr (Image.boxed) {
    for (int axis = 0; axis < 3; ++axis) base.at[axis] += run.offsets[axis];
  }
  if constexpr (Image.boxed && Image.rank == 2) {
    SABRE_LOAD_IMAGE("4d", "", "[%0], [%1, {%3, %4, %5, %7}], [%2]")
  } else if constexpr (Image.boxed) {
    SABRE_LOAD_IMAGE("5d", "", "[%0], [%1, {%3, %4, %5, %6, %7}], [%2]")
  } else if constexpr (Image.rank == 2) {
    SABRE_LOAD_IMAGE("4d", ".im2col", "[%0], [%1, {%3, %4, %5, %7}], [%2], {%8, %9}")
  } else {
    SABRE_LOAD_IMAGE("5d", ".im2col", "[%0], [%1, {%3, %4, %5, %6, %7}], [%2], {%8, %9, %10}")
  }
}

}  // namespace sabre::wgmma

#undef SABRE_ISSUE
#undef SABRE_LOAD_IMAGE
