#pragma once

#include <cstdint>

#include "sabre/core/shared/tensor_map.h"
#include "sabre/device/wgmma/barriers.cuh"
#include "sabre/device/wgmma/window.h"

namespace sabre::wgmma {

/// TMA in im2col mode: loads a run of channels of consecutive pixels, from the one at `base` on.
/// Padding, and pixels past the last image, read as zeros. `mask` is for a multicast.
template <int Rank, bool Multicast>
__forceinline__ void gather_box(uint32_t to, const TensorMap& map, const conv::GridPoint& base,
                                const ChannelRun& run, Barrier done, uint16_t mask) {
// The four forms take the same operands, and each names those that it needs.
#define SABRE_GATHER(text)                                                                      \
  asm volatile(text ::"r"(to), "l"(&map), "r"(done.address), "r"(run.channel), "r"(base.at[2]), \
               "r"(base.at[1]), "r"(base.at[0]), "r"(base.item),                                \
               "h"(static_cast<uint16_t>(run.offsets[2])),                                      \
               "h"(static_cast<uint16_t>(run.offsets[1])),                                      \
               "h"(static_cast<uint16_t>(run.offsets[0])), "h"(mask)                            \
               : "memory")
  if constexpr (Rank == 2 && !Multicast) {
    SABRE_GATHER(
        "cp.async.bulk.tensor.4d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%3, %4, %5, %7}], [%2], {%8, %9};");
  } else if constexpr (Rank == 2) {
    SABRE_GATHER(
        "cp.async.bulk.tensor.4d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%3, %4, %5, %7}], [%2], {%8, %9}, %11;");
  } else if constexpr (!Multicast) {
    SABRE_GATHER(
        "cp.async.bulk.tensor.5d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%3, %4, %5, %6, %7}], [%2], {%8, %9, %10};");
  } else {
    SABRE_GATHER(
        "cp.async.bulk.tensor.5d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%3, %4, %5, %6, %7}], [%2], {%8, %9, %10}, %11;");
  }
#undef SABRE_GATHER
}

/// TMA in tiled mode: loads a run of channels of the whole rows that the map's box spans.
template <int Rank>
__forceinline__ void load_rows(uint32_t to, const TensorMap& map, const conv::GridPoint& base,
                               const ChannelRun& run, Barrier done) {
  const int x = base.at[2] + run.offsets[2];
  const int y = base.at[1] + run.offsets[1];
  if constexpr (Rank == 2) {
    asm volatile(
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%3, %4, %5, %6}], [%2];" ::"r"(to),
        "l"(&map), "r"(done.address), "r"(run.channel), "r"(x), "r"(y), "r"(base.item)
        : "memory");
  } else {
    asm volatile(
        "cp.async.bulk.tensor.5d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%3, %4, %5, %6, %7}], [%2];" ::"r"(to),
        "l"(&map), "r"(done.address), "r"(run.channel), "r"(x), "r"(y),
        "r"(base.at[0] + run.offsets[0]), "r"(base.item)
        : "memory");
  }
}

}  // namespace sabre::wgmma
