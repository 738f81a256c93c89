#include "sabre/catalogue/direct/search.h"

#include <algorithm>
#include <array>
#include <utility>

namespace sabre::direct {
namespace {

/// Rows and columns. The sides of most networks' images are multiples of 7 or of 8.
constexpr std::array<Pixel, 13> tile_sizes = {{{7, 16},
                                               {8, 16},
                                               {14, 16},
                                               {4, 32},
                                               {4, 16},
                                               {2, 16},
                                               {14, 8},
                                               {8, 8},
                                               {4, 8},
                                               {2, 64},
                                               {1, 128},
                                               {1, 64},
                                               {1, 16}}};

/// A time in arbitrary units.
double cost(const Design& design, const Target& target) {
  const Config& config = design.config;
  const int resident = design.resident_blocks(target);
  const double tiles = 1.0 * design.params.schedule.tiles * design.slabs() / target.sm_count;
  const double work = config.halo().pixels() + config.results().pixels() + 64;
  const double warps = std::min(1.0 * resident, tiles + 1) * config.tiling.chunks;
  return (tiles + 1) * (config.tiling.chunks + 1) * work * (1 + 4 / warps);
}

}  // namespace

std::vector<Tiling> ranked_tilings(const GemmProblem& problem, const Target& target) {
  std::vector<std::pair<double, Tiling>> costs;
  for (const auto& [rows, columns] : tile_sizes) {
    for (const int chunks : {8, 6, 4, 2, 1}) {
      const Design design(problem, {rows, columns, chunks, 2});
      if (!design.check(target)) costs.emplace_back(cost(design, target), design.config.tiling);
    }
  }
  std::stable_sort(costs.begin(), costs.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<Tiling> tilings;
  tilings.reserve(costs.size());
  for (const auto& [time, tiling] : costs) tilings.push_back(tiling);
  return tilings;
}

}  // namespace sabre::direct
