#pragma once

#include "sabre/core/shared/integers.h"
#include "sabre/device/fast_divisor.h"

namespace sabre::wgmma {

/// The main-loop steps that one worker takes on one tile.
struct WorkUnit {
  int tile = 0;
  int first_step = 0;
  int steps = 0;   ///< 0 when the worker has finished.
  int part = -1;   ///< Which part of a split tile it is; -1 for a whole tile.
  int stride = 1;  ///< From one of its steps to the next.
};

/// Deals tiles to persistent workers, round by round. The first tiles are whole, and each of the
/// rest is cut along k into equal slices: split-K cuts all of them, and stream-K those of a last
/// round that would leave workers idle. The slices take steps in turn, so that at any moment they
/// read neighbouring memory.
///
/// Under stream-K the workers that get no slice are helpers: they take the first steps of several
/// split tiles each. Unlike an even deal of all the steps, this keeps the other workers at the
/// same k as their neighbours, so they still share operands in the L2.
struct WorkSchedule {
  int workers = 1;
  int tiles = 0;
  int steps = 0;        ///< Of a whole tile.
  int whole_tiles = 0;  ///< All the tiles, or a multiple of `workers`.
  FastDivisor slices;
  int helpers = 0;       ///< They are the first workers, so none is waited for before it starts.
  int helper_steps = 0;  ///< Of each split tile.

  constexpr int split_tiles() const { return tiles - whole_tiles; }
  constexpr int parts() const { return slices.value() + (helpers > 0 ? 1 : 0); }

  constexpr WorkUnit whole_unit(int worker, int round) const {
    const int tile = worker + round * workers;
    return {tile, 0, tile < whole_tiles ? steps : 0};
  }

  constexpr WorkUnit unit(int worker, int round) const {
    int number = worker + round * workers - whole_tiles;
    if (number < 0) return whole_unit(worker, round);
    if (helpers > 0) {
      const int late_rounds = number / workers;
      if (worker < helpers) {
        const int tile = whole_tiles + late_rounds * helpers + worker;
        return {tile, 0, tile < tiles ? helper_steps : 0, 0};
      }
      if (late_rounds > 0) return {};
      number -= helpers;
    }
    const auto [split_tile, slice] = slices.divide(number);
    if (split_tile >= split_tiles()) return {};
    const auto [length, longer] = slices.divide(steps - helper_steps);
    return {whole_tiles + split_tile, helper_steps + slice, length + (slice < longer ? 1 : 0),
            slice + parts() - slices.value(), slices.value()};
  }
};

}  // namespace sabre::wgmma
