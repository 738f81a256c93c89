#pragma once

#include <cstdint>

namespace sabre {

enum class SplitKMode : uint8_t {
  serial,    ///< One launch: the slices of a tile are combined inside the kernel.
  parallel,  ///< The slices write partial sums, and a second launch adds them.
};

/// The axis along which consecutive tiles lie.
enum class RasterOrder : uint8_t { heuristic, along_m, along_n };

/// Run-time knobs: they change how a kernel runs, and neither its name nor what it computes.
struct Tuning {
  SplitKMode split_k_mode = SplitKMode::serial;
  int split_k_slices = 1;  ///< At most: a slice is never shorter than one step of the main loop.
  RasterOrder raster_order = RasterOrder::heuristic;
  int swizzle_size = 1;  ///< Tiles across a band. With `heuristic`, 1 leaves it to the kernel.
  bool use_pdl = false;  ///< Lets the start of a run overlap the end of the previous launch.
  int sm_count = 0;      ///< The most multiprocessors or CPU threads to use; 0 for all.

  int usable_sms(int available) const {
    return sm_count > 0 && sm_count < available ? sm_count : available;
  }
  bool operator==(const Tuning&) const = default;
};

}  // namespace sabre
