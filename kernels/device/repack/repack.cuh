// Copies operands that TMA or wgmma cannot read to a form that they can, at memory speed.
#pragma once

#include <cstdint>

#include "sabre/device/dependent_launch.cuh"
#include "sabre/device/repack/params.h"
#include "sabre/device/unaligned_chunk.cuh"

namespace sabre::repack {

template <int ElementBytes>
__forceinline__ UnalignedChunk load_chunk(const Job& job, int matrix, int line, int position) {
  const auto [batch, part] = job.planes.divide(matrix);
  const Plane plane = job.from.plane(batch, part);
  const int64_t offset = plane.offset + line * job.from.ld + position;
  const int elements = min(job.length - position, chunk_bytes / ElementBytes);
  return {static_cast<const char*>(plane.base) + offset * ElementBytes, elements * ElementBytes};
}

__forceinline__ Chunk* destination(const Job& job, int matrix, int line, int chunk) {
  char* start = job.to + matrix * job.to_matrix_bytes + line * job.to_line_bytes;
  return reinterpret_cast<Chunk*>(start) + chunk;
}

template <int ElementBytes>
__forceinline__ void copy_chunks(const Job& job, int block) {
  UnalignedChunk chunks[chunks_per_thread];
  Chunk* destinations[chunks_per_thread] = {};
#pragma unroll
  for (int i = 0; i < chunks_per_thread; ++i) {
    const int unit = block * chunks_per_block + i * threads + static_cast<int>(threadIdx.x);
    if (unit >= job.units) continue;
    const auto [matrix, in_matrix] = job.units_per_matrix.divide(unit);
    const auto [line, chunk] = job.units_per_line.divide(in_matrix);
    chunks[i] = load_chunk<ElementBytes>(job, matrix, line, chunk * (chunk_bytes / ElementBytes));
    destinations[i] = destination(job, matrix, line, chunk);
  }
#pragma unroll
  for (int i = 0; i < chunks_per_thread; ++i) {
    if (destinations[i] != nullptr) *destinations[i] = chunks[i].value();
  }
}

template <int ElementBytes>
__forceinline__ void transpose_tile(const Job& job, int block) {
  using Element = Choose<ElementBytes == 1, uint8_t, uint32_t>;
  constexpr int per_chunk = chunk_bytes / ElementBytes;
  constexpr int chunks_across = tile_length / per_chunk;
  __shared__ Chunk tile[tile_lines(ElementBytes)][chunks_across];
  // Eight lanes gather the eight chunks of a new line. This puts their reads in different banks.
  const auto place = [&](int line, int chunk) { return &tile[line][chunk ^ (line / per_chunk)]; };

  const auto [matrix, in_matrix] = job.units_per_matrix.divide(block);
  const auto [down, across] = job.units_per_line.divide(in_matrix);
  const int first_line = down * tile_lines(ElementBytes);
  const int first_position = across * tile_length;
  const auto thread = static_cast<int>(threadIdx.x);

  UnalignedChunk chunks[chunks_per_thread];
#pragma unroll
  for (int i = 0; i < chunks_per_thread; ++i) {
    const int line = first_line + (i * threads + thread) / chunks_across;
    const int position = first_position + thread % chunks_across * per_chunk;
    if (line >= job.lines || position >= job.length) continue;
    chunks[i] = load_chunk<ElementBytes>(job, matrix, line, position);
  }
#pragma unroll
  for (int i = 0; i < chunks_per_thread; ++i) {
    *place((i * threads + thread) / chunks_across, thread % chunks_across) = chunks[i].value();
  }
  __syncthreads();

  const int line = thread % 8 * per_chunk;
#pragma unroll
  for (int i = 0; i < chunks_per_thread; ++i) {
    const int position = (i * threads + thread) / 8;
    if (first_line + line >= job.lines || first_position + position >= job.length) continue;
    Chunk gathered{};
#pragma unroll
    for (int e = 0; e < per_chunk; ++e) {
      const auto* from = reinterpret_cast<const Element*>(place(line + e, position / per_chunk));
      gathered[e * ElementBytes / 4] |= uint32_t{from[position % per_chunk]}
                                        << (e * ElementBytes % 4 * 8);
    }
    *destination(job, matrix, first_position + position, (first_line + line) / per_chunk) =
        gathered;
  }
}

template <int ElementBytes>
__forceinline__ void repack(const Params& params) {
  allow_next_launch();
  wait_for_previous_launch();
  const int beyond_first = static_cast<int>(blockIdx.x) - params.jobs[0].blocks;
  const Job& job = params.jobs[beyond_first < 0 ? 0 : 1];
  const int block = beyond_first < 0 ? static_cast<int>(blockIdx.x) : beyond_first;
  // wgmma reads 16-bit operands in either layout.
  if constexpr (ElementBytes != 2) {
    if (job.transposes) return transpose_tile<ElementBytes>(job, block);
  }
  copy_chunks<ElementBytes>(job, block);
}

}  // namespace sabre::repack
