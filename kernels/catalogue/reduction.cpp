#include "sabre/catalogue/reduction.h"

#include <algorithm>

#include <fmt/core.h>

#include "sabre/catalogue/device_source.h"

namespace sabre {

KernelSource Reduction::source(const Signature& signature, Shape tile) {
  Signature output = signature;  // Kernels that differ only in their inputs share the code.
  output.a = output.b = {};
  output.math = MathMode::standard;
  return device_source(
      "split-K reduction",
      {.header = "partials.cuh",
       .declarations = fmt::format("constexpr auto signature = {};", initializer(output)),
       .parameters = "ReductionParams",
       .function = fmt::format("reduce_tiles<signature, {}, {}>", tile.m, tile.n),
       .threads = reduction_threads});
}

Reduction::Reduction(Gpu& gpu, const Signature& signature, Shape tile)
    : gpu_(gpu), function_(gpu.load(source(signature, tile), entry_name)) {}

void Reduction::run(const OutputParams& output, const Partials& partials, const SplitTiles& tiles,
                    Stream stream) const {
  // Enough blocks to occupy every multiprocessor, but none with less than 16 bytes a thread.
  const auto wanted = ceil_div<int64_t>(int64_t{4} * gpu_.target().sm_count, partials.tiles);
  const int most = ceil_div(partials.part_bytes, 16 * reduction_threads);
  const int blocks_per_tile = static_cast<int>(std::min<int64_t>(wanted, most));
  const ReductionParams params{output, partials, tiles, blocks_per_tile};
  const LaunchShape shape{.grid = {static_cast<unsigned>(partials.tiles * blocks_per_tile), 1, 1},
                          .threads = reduction_threads,
                          .dependent = true};
  gpu_.launch(function_, shape, &params, stream);
}

}  // namespace sabre
