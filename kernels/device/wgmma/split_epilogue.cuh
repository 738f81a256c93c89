// The epilogues of tiles that are split along k.
#pragma once

#include <cstdint>

#include "sabre/device/partials.cuh"
#include "sabre/device/wgmma/accumulator.cuh"
#include "sabre/device/wgmma/consumer.cuh"
#include "sabre/device/wgmma/params.h"
#include "sabre/device/wgmma/pipeline.cuh"

namespace sabre::wgmma {

/// The parts meet in global memory.
template <Config C>
__forceinline__ void store_part(const Params& params, const Accumulator<C>& sums,
                                Consumer<C> consumer, TileOrigin origin, WorkUnit unit) {
  constexpr Signature S = C.signature;
  const int64_t place =
      int64_t{unit.tile - params.schedule.whole_tiles} * C.cluster.count() + ClusterPlace<C>{}.rank;
  sums.write_all(part_address<S>(params.partials, place, unit.part),
                 lines_are_columns(S) ? C.tile.m : C.tile.n, consumer.first_row(), consumer.thread);
  if constexpr (C.adds_parts) {
    finish_part<S, C.tile.m, C.tile.n>(params.output, origin, params.partials, place, unit.part,
                                       consumer.team_thread(), Consumer<C>::team_threads,
                                       [&] { consumer.sync_team(); });
  }
}

/// The parts are the blocks of a cluster. Each leaves its sums where its stages were, then adds
/// and stores its share of the tile from the shared memory of all.
template <Config C>
__forceinline__ void reduce_in_cluster(const Params& params, const Accumulator<C>& sums,
                                       Consumer<C> consumer, TileOrigin origin, WorkUnit unit,
                                       void* shared) {
  constexpr Signature S = C.signature;
  constexpr int pitch = sum_pitch(C, C.tile.m, C.tile.n);
  auto* own = static_cast<Sum<S>*>(shared);
  consumer.sync_team();
  sums.write_all(own, pitch, consumer.first_row(), consumer.thread);
  sync_cluster();
  const TileParts parts{
      [=](int part) { return in_block(own, ClusterPlace<C>{}.rank_along_k(part)); }, C.cluster.k,
      pitch};
  constexpr int runs =
      runs_at_once(C.tile.m * C.tile.n * sum_bytes(S), C.cluster.k * Consumer<C>::team_threads);
  store_tile<S, C.tile.m, C.tile.n, smaller(C.cluster.k, 16 / runs), runs>(
      params.output, origin, parts,
      {consumer.team_thread(), Consumer<C>::team_threads, unit.part, C.cluster.k});
  sync_cluster_relaxed();  // No block may exit while another reads it.
}

}  // namespace sabre::wgmma
