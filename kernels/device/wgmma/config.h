// The compile-time choices of a Hopper kernel, and all that host and device derive from them.
// The axes are the kernel's own: the host may hand it the transposed problem.
#pragma once

#include <cstdint>

#include "sabre/core/shared/gemm_signature.h"
#include "sabre/device/output.h"
#include "sabre/device/wgmma/operand_tile.h"

namespace sabre::wgmma {

constexpr int warpgroup_threads = 128;
constexpr int instruction_rows = 64;

/// How the warpgroups that multiply share the work. One more warp only loads.
enum class Teamwork : uint8_t {
  single,       ///< One warpgroup.
  cooperative,  ///< Two or three split the rows of each tile.
  pingpong,     ///< Two take turns with whole tiles, so that one stores while the other multiplies.
};

struct Config {
  GemmSignature signature;
  Shape tile;
  Shape cluster;  ///< Along m and n its blocks share loads; along k they split the sum.
  int stages = 0;
  Teamwork teamwork = Teamwork::cooperative;

  // The code that a problem does not need is left out, which keeps compilation short.
  bool reads_c = false;
  bool whole_tiles = true;
  bool split_tiles = false;  ///< Some tiles are cut along k.
  bool adds_parts = false;   ///< This launch adds up their parts, and not a second one.
};

constexpr int planes(const Config& config) { return is_planar(config.signature.kind) ? 2 : 1; }

/// Warpgroups that work on one tile.
constexpr int team_size(const Config& config) {
  if (config.teamwork != Teamwork::cooperative) return 1;
  return config.tile.m == 3 * instruction_rows ? 3 : 2;
}

constexpr int consumers(const Config& config) {
  return config.teamwork == Teamwork::pingpong ? 2 : team_size(config);
}

/// Blocks of 64 rows that one warpgroup accumulates.
constexpr int row_blocks(const Config& config) {
  return config.tile.m / instruction_rows / team_size(config);
}

/// The tensor cores keep 13 fraction bits of an fp8 sum, so each stage's is added to an f32 total.
constexpr bool promotes(const Config& config) {
  return is_fp8(config.signature.a.element) && config.signature.math != MathMode::fast_accum;
}

constexpr OperandTile a_tile(const Config& config) {
  const MatrixFormat& a = config.signature.a;
  return {config.tile.m, config.tile.k, bits(a.element) / 8, a.layout == Layout::row,
          config.cluster.n};
}

constexpr OperandTile b_tile(const Config& config) {
  const MatrixFormat& b = config.signature.b;
  return {config.tile.n, config.tile.k, bits(b.element) / 8, b.layout == Layout::column,
          config.cluster.m};
}

// Epilogues

/// Whether results can be rounded in registers and stored by TMA.
constexpr bool can_pack(const Config& config) {
  return config.cluster.k == 1 && config.tile.n >= 64 && config.tile.n % 16 == 0 &&
         (!lines_are_columns(config.signature) || bits(config.signature.d.element) == 16);
}

/// Rounded results leave in chunks of this many lines, each of this many bytes.
constexpr int chunk_lines = 64;
constexpr int chunk_line_bytes(const Config& config) {
  return smaller(128, 8 * bits(config.signature.d.element));
}

constexpr int chunk_columns(const Config& config) {
  const int line_length = 8 * chunk_line_bytes(config) / bits(config.signature.d.element);
  return lines_are_columns(config.signature) ? chunk_lines : line_length;
}

/// Unrounded sums leave in pieces of 64 rows by this many columns.
constexpr int piece_columns(const Config& config) {
  return smaller(config.tile.n, 256 / sum_bytes(config.signature));
}

/// From one line to the next of `rows` by `columns` sums in shared memory, padded against bank
/// conflicts.
constexpr int sum_pitch(const Config& config, int rows, int columns) {
  return (lines_are_columns(config.signature) ? rows : columns) + 16 / sum_bytes(config.signature);
}

constexpr int padded_sum_bytes(const Config& config, int rows, int columns) {
  const int lines = lines_are_columns(config.signature) ? columns : rows;
  return lines * sum_pitch(config, rows, columns) * sum_bytes(config.signature);
}

// Shared memory: the stages, a staging area for each consumer, then the barriers.

constexpr int stage_bytes(const Config& config) {
  return planes(config) * (a_tile(config).padded_bytes() + b_tile(config).padded_bytes());
}

/// Holds one piece of sums, or two chunks of results. A cluster that splits k needs none: it has
/// one tile, and reuses the stages.
constexpr int staging_bytes(const Config& config) {
  if (config.cluster.k > 1) return 0;
  return round_up(padded_sum_bytes(config, instruction_rows, piece_columns(config)), 1024);
}

constexpr int staging_offset(const Config& config) { return config.stages * stage_bytes(config); }

constexpr int barrier_offset(const Config& config) {
  return staging_offset(config) + consumers(config) * staging_bytes(config);
}

constexpr int shared_bytes(const Config& config) {
  return barrier_offset(config) + (2 * config.stages + 2) * 8;
}

// Registers

/// Of one instruction's result.
constexpr int fragment_registers(const Config& config) {
  return config.tile.n / (config.signature.accumulator == NumericType::f16 ? 4 : 2);
}

constexpr int accumulator_registers(const Config& config) {
  const int fragments = planes(config) * row_blocks(config) + (promotes(config) ? 1 : 0);
  return fragments * fragment_registers(config);
}

/// Of a warpgroup's rounded results.
constexpr int packed_registers(const Config& config) {
  const int values = planes(config) * row_blocks(config) * config.tile.n / 2;
  return bits(config.signature.d.element) == 32 ? values : values / 2;
}

constexpr int consumer_register_limit(const Config& config) {
  return consumers(config) == 3 ? 160 : 240;
}

/// What is left for sums and results once addresses and counters have theirs.
constexpr int data_register_limit(const Config& config) {
  return consumer_register_limit(config) - 48;
}

/// Whether the epilogue packs. One that reads C needs registers for a chunk of it, and chunks that
/// do not overlap, since C may be D.
constexpr bool packs(const Config& config) {
  if (!config.reads_c) return can_pack(config);
  const int source_registers =
      planes(config) * chunk_columns(config) / (bits(config.signature.c.element) == 32 ? 2 : 4);
  const int spare = lines_are_columns(config.signature) ? 0 : 16;  // Pairs load in one piece.
  return can_pack(config) && config.tile.n % chunk_columns(config) == 0 &&
         accumulator_registers(config) + source_registers <= data_register_limit(config) + spare;
}

/// Whether the rounded results of a tile can wait in registers, to be stored during the next
/// tile's main loop. Ping-pong hides the stores anyway.
constexpr bool defers_stores(const Config& config) {
  return packs(config) && !config.reads_c && config.teamwork == Teamwork::cooperative &&
         accumulator_registers(config) + packed_registers(config) <= data_register_limit(config);
}

/// With several consumers the loading warp is part of a warpgroup that gives them its registers.
constexpr bool moves_registers(const Config& config) { return consumers(config) > 1; }

constexpr int producer_register_limit(const Config& config) {
  return consumers(config) == 3 ? 32 : 24;
}

constexpr int threads(const Config& config) {
  return consumers(config) * warpgroup_threads + (moves_registers(config) ? warpgroup_threads : 32);
}

}  // namespace sabre::wgmma
