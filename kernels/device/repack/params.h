#pragma once

#include <cstdint>

#include "sabre/device/fast_divisor.h"
#include "sabre/device/matrix_ref.h"

namespace sabre::repack {

constexpr int threads = 256;
constexpr int chunk_bytes = 16;
constexpr int chunks_per_thread = 4;
constexpr int chunks_per_block = threads * chunks_per_thread;

/// A block that transposes takes this many elements of each line, from as many lines as make 128
/// bytes of a line of the copy.
constexpr int tile_length = 128;
constexpr int tile_lines(int element_bytes) { return 128 / element_bytes; }

/// Copies one operand to aligned lines. Its matrices are numbered plane by plane within a batch.
/// The unit of work is a chunk of a line, or a tile if the copy is transposed.
struct Job {
  MatrixRef from;
  int lines = 0;
  int length = 0;
  FastDivisor planes;
  bool transposes = false;

  char* to = nullptr;
  int64_t to_line_bytes = 0;
  int64_t to_matrix_bytes = 0;

  FastDivisor units_per_line;
  FastDivisor units_per_matrix;
  int units = 0;
  int blocks = 0;
};

/// One launch copies both operands: the first job's blocks, then the second's.
struct Params {
  Job jobs[2];
};

}  // namespace sabre::repack
