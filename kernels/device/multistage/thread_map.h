// Thread maps share out the accesses to a tile among the threads of a block. They keep the names
// and members that CUTLASS gives them.
#pragma once

#include "sabre/core/shared/integers.h"

namespace sabre {

/// A place in a tile that is a stack of lines: how far along its line, and which line.
struct PitchLinearCoord {
  int contiguous = 0;
  int strided = 0;

  constexpr PitchLinearCoord operator+(PitchLinearCoord other) const {
    return {contiguous + other.contiguous, strided + other.strided};
  }
  constexpr bool operator==(const PitchLinearCoord&) const = default;
};

template <int Contiguous, int Strided>
struct PitchLinearShape {
  static constexpr int kContiguous = Contiguous;
  static constexpr int kStrided = Strided;
  static constexpr int kCount = Contiguous * Strided;
};

/// The lanes of a warp form a patch of accesses, and each warp sweeps its own rectangle of patches.
/// Warps are stacked along the strided axis first.
template <class TileShape, int Threads, class Patch, int ElementsPerAccess>
struct PitchLinearWarpRakedThreadMap {
  using Shape = TileShape;
  static constexpr int kThreads = Threads;
  static constexpr int kElementsPerAccess = ElementsPerAccess;
  /// From one of a thread's accesses to the next, in elements.
  using Delta = PitchLinearShape<Patch::kContiguous * ElementsPerAccess, Patch::kStrided>;

  struct Detail {
    using WarpThreadArrangement = Patch;
    static constexpr int kWarpSize = Patch::kCount;
    static constexpr int kWarpCount = Threads / kWarpSize;
    static constexpr int kWarpsStrided = smaller(kWarpCount, Shape::kStrided / Patch::kStrided);
    using WarpArrangement = PitchLinearShape<kWarpCount / kWarpsStrided, kWarpsStrided>;
  };

  using Warps = typename Detail::WarpArrangement;
  using Iterations = PitchLinearShape<Shape::kContiguous / Delta::kContiguous / Warps::kContiguous,
                                      Shape::kStrided / Delta::kStrided / Warps::kStrided>;
  static_assert(Iterations::kCount * Threads * ElementsPerAccess == Shape::kCount,
                "the warps' rectangles must fill the tile");

  static constexpr PitchLinearCoord initial_offset(int thread) {
    const int warp = thread / Detail::kWarpSize;
    const int lane = thread % Detail::kWarpSize;
    return {warp % Warps::kContiguous * Iterations::kContiguous * Delta::kContiguous +
                lane % Patch::kContiguous * ElementsPerAccess,
            warp / Warps::kContiguous * Iterations::kStrided * Delta::kStrided +
                lane / Patch::kContiguous};
  }

  /// From a thread's first access to another. They are numbered along the contiguous axis first.
  static constexpr PitchLinearCoord access_offset(int access) {
    return {access % Iterations::kContiguous * Delta::kContiguous,
            access / Iterations::kContiguous * Delta::kStrided};
  }
};

/// Says where each thread stores the vectors that it loaded by `ThreadMap`, when the patches change
/// axes and each takes the shape `Patch`. The vectors themselves are not transposed.
template <class ThreadMap, class Patch>
struct TransposePitchLinearThreadMap {
  using Shape = typename ThreadMap::Shape;
  static constexpr int kThreads = ThreadMap::kThreads;
  static constexpr int kElementsPerAccess = ThreadMap::kElementsPerAccess;
  using Delta = PitchLinearShape<Patch::kContiguous * kElementsPerAccess, Patch::kStrided>;
  using Iterations =
      PitchLinearShape<ThreadMap::Iterations::kStrided, ThreadMap::Iterations::kContiguous>;

  struct Detail {
    using WarpThreadArrangement = Patch;
    static constexpr int kWarpSize = Patch::kCount;
    static constexpr int kWarpCount = kThreads / kWarpSize;
    using WarpArrangement = PitchLinearShape<ThreadMap::Detail::WarpArrangement::kStrided,
                                             ThreadMap::Detail::WarpArrangement::kContiguous>;
  };

  using Warps = typename Detail::WarpArrangement;
  static_assert(Detail::kWarpSize == ThreadMap::Detail::kWarpSize);

  static constexpr PitchLinearCoord initial_offset(int thread) {
    const int warp = thread / Detail::kWarpSize;
    const int lane = thread % Detail::kWarpSize;
    return {warp / Warps::kStrided * Iterations::kContiguous * Delta::kContiguous +
                lane % Patch::kContiguous * kElementsPerAccess,
            warp % Warps::kStrided * Iterations::kStrided * Delta::kStrided +
                lane / Patch::kContiguous};
  }

  /// Accesses keep the numbers that they have in `ThreadMap`.
  static constexpr PitchLinearCoord access_offset(int access) {
    return {access / Iterations::kStrided * Delta::kContiguous,
            access % Iterations::kStrided * Delta::kStrided};
  }
};

}  // namespace sabre
