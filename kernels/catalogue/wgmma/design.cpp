#include "sabre/catalogue/wgmma/design.h"

#include <algorithm>
#include <string>
#include <tuple>

#include <fmt/core.h>

#include "sabre/catalogue/name_parts.h"

namespace sabre::wgmma {
namespace {

constexpr int shared_capacity = 232448;
constexpr int half_capacity = 115712;  // Each block also costs a reserved kilobyte.
constexpr int most_stages = 16;
constexpr int largest_cluster = 8;

/// wgmma reads only 16-bit operands with m or n contiguous.
GemmSignature as_read(GemmSignature signature) {
  if (bits(signature.a.element) != 16) {
    signature.a.layout = Layout::row;
    signature.b.layout = Layout::column;
  }
  return signature;
}

/// A lone warpgroup with few sums waits on latency, which a second block on its SM hides.
bool suits_two_blocks(const Config& config) {
  return config.teamwork == Teamwork::single && accumulator_registers(config) <= 64;
}

int stages_that_fit(Config config) {
  const bool halved = suits_two_blocks(config) && 6 * stage_bytes(config) <= half_capacity;
  config.stages = 12;
  while (config.stages > 0 && shared_bytes(config) > (halved ? half_capacity : shared_capacity)) {
    --config.stages;
  }
  return config.stages;
}

bool fits_instruction(const Config& config) {
  const Shape tile = config.tile;
  const int multiple = is_integer(config.signature.accumulator) && tile.n > 32 ? 16 : 8;
  const int depth_bytes = tile.k * bits(config.signature.a.element) / 8;
  const auto within = [](int value, int most) { return value > 0 && value <= most; };
  return within(tile.m, 256) && tile.m % (instruction_rows * team_size(config)) == 0 &&
         within(tile.n, 256) && tile.n % multiple == 0 && within(tile.k, 512) &&
         within(depth_bytes, promotes(config) ? 128 : 512) &&
         depth_bytes % instruction_depth_bytes == 0;
}

bool fits_cluster(const Config& config) {
  const Shape cluster = config.cluster;
  const auto [least, most] = std::minmax({cluster.m, cluster.n, cluster.k});
  return least >= 1 && most <= largest_cluster && cluster.count() <= largest_cluster &&
         (cluster.k == 1 || config.teamwork != Teamwork::pingpong) &&
         a_tile(config).is_loadable() && b_tile(config).is_loadable();
}

bool fits_memory(const Config& config) {
  const bool holds_sums =
      config.cluster.k == 1 ||
      padded_sum_bytes(config, config.tile.m, config.tile.n) <= staging_offset(config);
  return config.stages >= 2 && config.stages <= most_stages &&
         shared_bytes(config) <= shared_capacity && holds_sums &&
         accumulator_registers(config) <= data_register_limit(config);
}

std::optional<Config> configure(const GemmSignature& signature, const Tiling& tiling) {
  Config config{.signature = as_read(signature),
                .tile = tiling.tile,
                .cluster = tiling.cluster,
                .stages = tiling.stages,
                .teamwork = tiling.teamwork};
  if (!fits_instruction(config) || !fits_cluster(config)) return {};
  if (config.stages == 0) config.stages = stages_that_fit(config);
  if (!fits_memory(config)) return {};
  return config;
}

/// Of two ways round, the one with the greater merit runs.
auto merit(const Config& config) {
  return std::tuple{can_pack(config), config.tile.n, !lines_are_columns(config.signature)};
}

const char* name(Teamwork teamwork) {
  switch (teamwork) {
    case Teamwork::cooperative: return "_warpspecialized_cooperative";
    case Teamwork::pingpong: return "_warpspecialized_pingpong";
    default: return "_warpspecialized";
  }
}

std::string name(const Design& design) {
  const auto& [kind, a, b, c, d, accumulator, math] = design.signature;
  const auto& [tile, cluster, teamwork, stream_k, stages] = design.tiling;
  return fmt::format("cutlass3x_sm90_tensorop_{}{}_{}_{}x{}x{}_{}x{}x{}_{}_{}{}{}_align{}{}{}{}{}",
                     math == MathMode::tf32 ? "tf32" : "", operation_word(kind),
                     type_words(design.signature), tile.m, tile.n, tile.k, cluster.m, cluster.n,
                     cluster.k, stages, layout_letters(a), layout_letters(b), layout_letters(d),
                     design.alignment, stream_k ? "_stream_k" : "", name(teamwork),
                     math == MathMode::fast_accum ? "_fp8_fastaccum" : "",
                     can_pack(design.config) ? "_epi_tma" : "");
}

}  // namespace

Tiling transposed(Tiling tiling) {
  tiling.tile = transposed(tiling.tile);
  tiling.cluster = transposed(tiling.cluster);
  return tiling;
}

bool Design::may_repack() const { return !is_mappable() || as_read(signature) != signature; }

bool serves(const GemmSignature& signature) {
  const NumericType input = signature.a.element;
  const bool multiplies = bits(input) == 8 || bits(input) == 16 || input == NumericType::tf32 ||
                          signature.math == MathMode::tf32;
  return multiplies && !is_convolution(signature.kind) && !is_interleaved(signature.a.layout);
}

int usual_depth(const GemmSignature& signature) { return 1024 / bits(signature.a.element); }

std::optional<Design> make_design(const GemmSignature& signature, const Tiling& tiling,
                                  int alignment) {
  if (!is_power_of_two(alignment) || alignment > full_alignment(signature.a.element)) return {};
  if (tiling.stream_k && (tiling.teamwork == Teamwork::pingpong || tiling.cluster.k > 1)) return {};
  const auto straight = configure(signature, tiling);
  const auto turned = configure(sabre::transposed(signature), transposed(tiling));
  if (!straight && !turned) return {};
  const bool transposes = turned && (!straight || merit(*turned) > merit(*straight));
  return Design{signature, tiling, alignment, transposes, transposes ? *turned : *straight};
}

int blocks_per_sm(const Config& config) {
  return suits_two_blocks(config) && shared_bytes(config) <= half_capacity ? 2 : 1;
}

KernelDescription describe(const Design& design) {
  const Config& config = design.config;
  KernelDescription description = describe_operands(design.signature);
  description.name = name(design);
  description.provider = "CUTLASS";
  description.a.alignment = description.b.alignment = design.alignment;
  for (TensorDescription* tensor :
       {&description.a, &description.b, &description.c, &description.d}) {
    tensor->log_extent_range = 30;  // Box coordinates are 32-bit, and run past the edge.
    tensor->log_stride_range = 38;  // A tensor map's strides are below 2^40 bytes.
  }
  const auto in_problem = [&](Shape shape) {
    return design.transposes ? transposed(shape) : shape;
  };
  const int depth = 8 * instruction_depth_bytes / bits(design.signature.a.element);
  description.tile = {.op_class = OpClass::tensorop,
                      .cta = design.tiling.tile,
                      .cluster = design.tiling.cluster,
                      .stages = config.stages,
                      .warps = in_problem({4 * team_size(config), 1, 1}),
                      .instruction = in_problem({instruction_rows, config.tile.n, depth}),
                      .min_cc = 90,
                      .max_cc = 90};
  return description;
}

}  // namespace sabre::wgmma
