// The kernel for batches of tiny matrices: a tile holds a whole problem, and a block several.
// D is column-major here; the host transposes a problem in which it is not.
#pragma once

#include "sabre/core/shared/integers.h"
#include "sabre/device/output.h"

namespace sabre::tiny {

constexpr int threads = 128;
constexpr int largest_extent = 32;
/// Each thread sums this many rows of this many columns, and takes k in steps of as many.
constexpr int patch = 4;

struct Config {
  Signature signature;
  Shape tile;
  int alignment = 1;  ///< Of A and B: the elements in one load.
};

/// One matrix of A or B in shared memory. It lies as in global memory, widened to the sum's type.
struct OperandTile {
  int extent = 0;  ///< Along m for A, along n for B.
  int depth = 0;
  bool k_major = false;
  int vector = 1;  ///< Values in 16 bytes.
  /// Neighbouring threads read lines this far apart; a gap after so many puts them in other banks.
  int lines_between_gaps = 1;

  constexpr int lines() const { return k_major ? extent : depth; }
  constexpr int length() const { return k_major ? depth : extent; }
  constexpr int offset(int line, int position) const {
    return line * length() + position + (k_major ? line / lines_between_gaps * vector : 0);
  }
  /// From one matrix to the next, so that those in one warp start in different banks too.
  constexpr int stride() const {
    return round_up(offset(lines(), 0), 8 * vector) + extent / patch % 8 * vector;
  }
};

constexpr OperandTile a_tile(const Config& config) {
  return {config.tile.m, config.tile.k, config.signature.a.layout == Layout::row,
          16 / sum_bytes(config.signature), patch};
}

constexpr OperandTile b_tile(const Config& config) {
  return {config.tile.n, config.tile.k, config.signature.b.layout == Layout::column,
          16 / sum_bytes(config.signature), 1};
}

constexpr int threads_per_matrix(const Config& config) {
  return config.tile.m / patch * (config.tile.n / patch);
}

/// As many as there are threads for, while several blocks still fit on a multiprocessor: one
/// block's loads hide behind another's arithmetic.
constexpr int matrices_per_block(const Config& config) {
  const int values = (config.tile.m + config.tile.n) * config.tile.k;
  const int that_fit = 32768 / (values * sum_bytes(config.signature));
  return smaller(threads / threads_per_matrix(config), that_fit);
}

constexpr int shared_bytes(const Config& config) {
  return matrices_per_block(config) * (a_tile(config).stride() + b_tile(config).stride()) *
         sum_bytes(config.signature);
}

struct Params {
  MatrixRef a;
  MatrixRef b;
  OutputParams output;
  int k = 0;
  int batches = 0;
};

}  // namespace sabre::tiny
