#include "sabre/catalogue/wgmma/cost_model.h"

#include <algorithm>
#include <cmath>

#include "sabre/catalogue/wgmma/plan.h"
#include "sabre/catalogue/wgmma/scheduling.h"

namespace sabre::wgmma {
namespace {

// An H100 under load. Rates are in bytes a cycle.
constexpr double cycles_per_microsecond = 1700;
constexpr double memory_rate = 1750;
constexpr double l2_rate = 4200;
constexpr double sm_load_rate = 56;
constexpr double shared_rate = 128;

/// Costs that overlap, though never perfectly.
double overlapped(double a, double b) { return std::pow(std::pow(a, 4) + std::pow(b, 4), 0.25); }

/// The time that one block's products of one stage occupy the tensor cores.
double product_cycles(const Config& config) {
  const double columns = config.tile.n;
  const double operand_bytes = (instruction_rows + columns) * instruction_depth_bytes;
  const double each = std::max(columns / 2, operand_bytes / shared_rate);
  const int per_block = a_tile(config).line_bytes() * a_tile(config).lines() /
                        (instruction_rows * instruction_depth_bytes);
  const double unhidden_promotion = promotes(config) && team_size(config) == 1 ? 1.6 : 1;
  // Fewer bytes from shared memory draw less power, and the clock rises.
  const double power = 1 + 0.15 * operand_bytes / shared_rate / each;
  return each * per_block * planes(config) * planes(config) * unhidden_promotion * power;
}

/// What one tile's stores add to its main loop.
double store_cycles(const Config& config, bool last) {
  const double elements = config.tile.m * config.tile.n * planes(config);
  const double whole = 300 + elements * (packs(config) ? 0.04 : 0.12);
  if (last) return whole;
  if (config.teamwork == Teamwork::pingpong) return 0;
  return defers_stores(config) ? whole / 4 : whole;
}

}  // namespace

std::optional<double> estimate_microseconds(const Design& design, const GemmProblem& problem,
                                            const Target& target) {
  const Job job(design, problem, {});
  const Config& config = job.config;
  const TileGrid grid = tile_grid(job.problem, config);
  const Shape cluster = config.cluster;
  const auto [m, n, k] = job.problem.size();
  const bool idle_peers =
      (cluster.m > 1 && m <= config.tile.m) || (cluster.n > 1 && n <= config.tile.n);
  if (idle_peers || cluster.k > grid.steps || grid.count() >> 24 != 0) return {};

  // A cluster must fit in one group of multiprocessors, and the groups differ in size.
  const int sms = cluster.count() <= 2 ? target.sm_count : target.sm_count * 15 / 16;
  const int sharing_blocks = cluster.m * cluster.n;
  const int workers = std::max(1, sms * blocks_per_sm(config) / sharing_blocks);
  const WorkSchedule schedule = make_schedule(job, grid, workers);
  if (design.tiling.stream_k && schedule.split_tiles() == 0) return {};

  const int blocks = schedule.workers * sharing_blocks;
  const double crowding = ceil_div(blocks, sms);
  const double steps = cluster.k > 1 ? ceil_div(grid.steps, cluster.k) : busiest_steps(schedule);
  const double rounds = ceil_div(schedule.tiles, schedule.workers);

  const auto loaded = [&](const OperandTile& tile, int64_t extent) {
    return planes(config) * tile.bytes() * std::min(1.0, 1.0 * extent / tile.extent);
  };
  const double a_bytes = loaded(a_tile(config), m);
  const double b_bytes = loaded(b_tile(config), n);
  const double on_sm = std::max(product_cycles(config), (a_bytes + b_bytes) / sm_load_rate);
  const double from_l2 = (a_bytes / cluster.n + b_bytes / cluster.m) * blocks / l2_rate;
  const double loop =
      steps * overlapped(crowding * on_sm, from_l2) + (rounds - 1) * store_cycles(config, false);

  const auto [a, b, c, d] = problem.matrices();
  const auto moved = static_cast<double>(a.bytes() + b.bytes() + d.bytes());
  const double cluster_cycles = (sharing_blocks > 1 ? 300 : 0) + (cluster.k > 1 ? 1200 : 0);
  const double fixed =
      3000 + cluster_cycles + (schedule.split_tiles() > 0 && cluster.k == 1 ? 3000 : 0);
  return (fixed + overlapped(loop, moved / memory_rate) + store_cycles(config, true)) /
         cycles_per_microsecond;
}

}  // namespace sabre::wgmma
