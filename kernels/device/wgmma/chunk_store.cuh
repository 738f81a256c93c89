// Sends a warpgroup's rounded results to D through shared memory, in chunks of 64 lines: by TMA
// wherever D is aligned, and by the threads themselves elsewhere.
#pragma once

#include <cstdint>

#include "sabre/device/store_tile.cuh"
#include "sabre/device/wgmma/accumulator.cuh"
#include "sabre/device/wgmma/tma.cuh"

namespace sabre::wgmma {

/// Stores four 8 by 8 matrices of 16-bit elements; each lane gives the address of one line.
template <bool Transposed>
__forceinline__ void store_matrices(uint32_t line, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  if constexpr (Transposed) {
    asm volatile(
        "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(line),
        "r"(a), "r"(b), "r"(c), "r"(d)
        : "memory");
  } else {
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(line),
                 "r"(a), "r"(b), "r"(c), "r"(d)
                 : "memory");
  }
}

template <Config C>
class ChunkStore {
  static constexpr GemmSignature S = C.signature;
  static constexpr bool by_column = lines_are_columns(S);
  static constexpr int element_bytes = bits(S.d.element) / 8;
  static constexpr int line_bytes = chunk_line_bytes(C);
  static constexpr int line_length = line_bytes / element_bytes;
  static constexpr int chunk_bytes = chunk_lines * line_bytes;
  static constexpr int chunk_columns = by_column ? chunk_lines : line_length;
  static constexpr int chunks_across = ceil_div(C.tile.n, chunk_columns);
  static constexpr int parts = planes(C);

 public:
  static constexpr int chunks = row_blocks(C) * parts * chunks_across;

  __forceinline__ ChunkStore(const Params& params, char* staging, Consumer<C> consumer)
      : params_(params), staging_(staging), consumer_(consumer) {}

  /// Stores one chunk of the tile at `origin`. `pair(block, part, i)` gives values 2i and 2i + 1 of
  /// a fragment, rounded.
  template <class Pairs>
  __forceinline__ void store(TileOrigin origin, int chunk, Pairs pair) {
    const int row = origin.row + consumer_.first_row() + block_of(chunk) * instruction_rows;
    const int column = origin.column + first_column(chunk);
    if (row >= params_.output.m || column >= params_.output.n) return;

    char* buffer = staging_ + buffer_ * chunk_bytes;
    buffer_ ^= 1;
    for_constants<chunks>([&](auto known) {
      if (chunk == known) write_chunk<known.value>(buffer, pair);
    });
    publish_to_tma();
    // One barrier serves twice: this buffer is written, and the other may be written next.
    if (consumer_.thread == 0) wait_for_store_reads();
    consumer_.sync_warpgroup();

    const Plane plane = params_.output.d.plane(origin.batch, part_of(chunk));
    const uint64_t offset = byte_offset(plane, element_bytes, params_.d_map_base);
    const BoxOrigin to{by_column ? row : column, by_column ? column : row,
                       matrix_coordinates(offset)};
    const int end = min(to.position + line_length, by_column ? params_.output.m : params_.output.n);
    if (offset % 16 != 0 || end > params_.d_mapped_length) {
      copy_chunk(buffer, plane, to.line, to.position, end - to.position);
    } else if (consumer_.thread == 0) {
      store_box(params_.d_map, to, shared_address(buffer));
    }
  }

  /// Shared memory must outlive the stores that read it.
  __forceinline__ void finish() const {
    if (consumer_.thread == 0) wait_for_store_reads();
  }

 private:
  /// A tile that is no whole number of chunks wide ends with one that overlaps its neighbour,
  /// since the box of a tensor map has one size.
  static constexpr int first_column(int chunk) {
    return smaller(chunk % chunks_across * chunk_columns, C.tile.n - chunk_columns);
  }
  static constexpr int part_of(int chunk) { return chunk / chunks_across % parts; }
  static constexpr int block_of(int chunk) { return chunk / chunks_across / parts; }

  template <int Chunk, class Pairs>
  __forceinline__ void write_chunk(char* buffer, Pairs pair) const {
    const auto own = [&](int i) {
      return pair(block_of(Chunk), part_of(Chunk), first_column(Chunk) / 4 + i);
    };
    const int lane = consumer_.thread % 32;
    const int warp_row = consumer_.thread / 32 * 16;
    if constexpr (element_bytes == 2) {
#pragma unroll
      for (int column = 0; column < chunk_columns; column += 16) {
        const int line = by_column ? column + lane % 8 + lane / 16 * 8 : warp_row + lane % 16;
        const int position = by_column ? warp_row + lane / 8 % 2 * 8 : column + lane / 16 * 8;
        const int i = column / 4;
        store_matrices<by_column>(shared_address(buffer) + place(line, position), own(i).word(),
                                  own(i + 1).word(), own(i + 2).word(), own(i + 3).word());
      }
    } else {
#pragma unroll
      for (int i = 0; i < chunk_columns / 4; ++i) {
        const int line = fragment_row(consumer_.thread) + i % 2 * 8;
        own(i).store(buffer + place(line, fragment_column(lane) + i / 2 * 8), 0);
      }
    }
  }

  /// Stores what TMA cannot: a warp takes a line at a time.
  __forceinline__ void copy_chunk(const char* buffer, Plane plane, int first_line,
                                  int first_position, int length) const {
    using Element = ElementRun<S.d.element, 1>;
    constexpr int warps = warpgroup_threads / 32;
    const int64_t ld = params_.output.d.ld;
    const int lines = (by_column ? params_.output.n : params_.output.m) - first_line;
    const int lane = consumer_.thread % 32;
    int line = consumer_.thread / 32;
    int64_t start = plane.offset + (first_line + line) * ld + first_position + lane;
#pragma unroll 4
    for (int i = 0; i < chunk_lines / warps; ++i, line += warps, start += warps * ld) {
#pragma unroll
      for (int skip = 0; skip < line_length; skip += 32) {
        const Element element = Element::load(buffer + place(line, lane + skip), 0);
        if (line < lines && lane + skip < length) element.store(plane.base, start + skip);
      }
    }
  }

  static constexpr uint32_t place(int line, int position) {
    return swizzled(line * line_bytes + position * element_bytes, line_bytes);
  }

  const Params& params_;
  char* staging_;
  Consumer<C> consumer_;
  int buffer_ = 0;
};

}  // namespace sabre::wgmma
