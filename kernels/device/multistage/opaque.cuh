#pragma once

#include "sabre/device/multistage/thread_map.h"

namespace sabre::multistage {

/// The same place, with its origin hidden from the compiler by a shuffle with the lane itself.
/// Otherwise each `place + constant` becomes an OR, which needs a register where the sum needs an
/// immediate, and the main loop then recomputes them all from the thread's index.
__forceinline__ PitchLinearCoord opaque(PitchLinearCoord place) {
  return {__shfl_xor_sync(~0U, place.contiguous, 0), __shfl_xor_sync(~0U, place.strided, 0)};
}

}  // namespace sabre::multistage
