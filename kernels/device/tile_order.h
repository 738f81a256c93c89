#pragma once

#include <cstdint>

#include "sabre/core/shared/integers.h"
#include "sabre/device/fast_divisor.h"

namespace sabre {

struct TileIndex {
  int batch = 0;
  int m = 0;
  int n = 0;

  constexpr bool operator==(const TileIndex&) const = default;
};

/// Numbers the tiles of a batched output so that those running at one time share operands in the
/// L2. Each matrix is cut into bands a few tiles across; the order runs across a band, then along
/// it, and comes back along the next band, whose first tiles need what was loaded last.
class TileOrder {
 public:
  constexpr TileOrder() = default;

  /// Bands run along m or along n, and are `band` tiles across.
  constexpr TileOrder(int tiles_m, int tiles_n, bool along_m, int band)
      : along_m_(along_m),
        length_(along_m ? tiles_m : tiles_n),
        matrix_(tiles_m * tiles_n),
        width_(smaller(band, along_m ? tiles_n : tiles_m)),
        band_(width_.value() * length_),
        full_bands_(matrix_.value() / band_.value()),
        last_width_(larger(1, matrix_.value() % band_.value() / length_)) {}

  constexpr TileIndex operator()(int number) const {
    const auto [batch, in_matrix] = matrix_.divide(number);
    const auto [band, in_band] = band_.divide(in_matrix);
    const auto [step, lane] =
        band < full_bands_ ? width_.divide(in_band) : last_width_.divide(in_band);
    const int along = band % 2 == 0 ? step : length_ - 1 - step;
    const int across = band * width_.value() + lane;
    return along_m_ ? TileIndex{batch, along, across} : TileIndex{batch, across, along};
  }

 private:
  bool along_m_ = true;
  int length_ = 1;
  FastDivisor matrix_;
  FastDivisor width_;
  FastDivisor band_;
  int full_bands_ = 1;
  FastDivisor last_width_;
};

}  // namespace sabre
