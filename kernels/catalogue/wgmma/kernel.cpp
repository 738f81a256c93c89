#include "sabre/catalogue/wgmma/kernel.h"

#include <fmt/core.h>

#include "sabre/catalogue/repack/repacker.h"
#include "sabre/catalogue/wgmma/plan.h"
#include "sabre/catalogue/wgmma/scheduling.h"

namespace sabre::wgmma {
namespace {

class GemmKernel final : public Kernel {
 public:
  explicit GemmKernel(const Design& design) : Kernel(describe(design)), design_(design) {}

  std::vector<Tuning> tunings(const GemmProblem& problem, const Target& target) const override {
    std::vector<Tuning> all = {Tuning{}};
    const Job job(design_, problem, {});
    const TileGrid grid = tile_grid(job.problem, job.config);
    const int workers = target.sm_count / job.config.cluster.count();
    // The order of the tiles matters only when they take several rounds of a large product.
    if (grid.m * grid.n > 2 * workers && grid.m > 2 && grid.n > 2) {
      for (RasterOrder order : {RasterOrder::along_m, RasterOrder::along_n}) {
        all.push_back({.raster_order = order, .swizzle_size = 8});
      }
    }
    if (design_.tiling.stream_k && 2 * grid.count() <= workers) {
      const auto slices = static_cast<int>(workers / grid.count());
      all.push_back({.split_k_mode = SplitKMode::serial, .split_k_slices = slices});
    }
    return all;
  }

  std::vector<KernelSource> sources(const GemmProblem& problem,
                                    const Tuning& tuning) const override {
    return wgmma::sources({design_, problem, tuning});
  }

  std::unique_ptr<Plan> prepare(const GemmProblem& problem, const Tuning& tuning,
                                Device& device) const override {
    return make_plan({design_, problem, tuning}, dynamic_cast<Gpu&>(device));
  }

 private:
  Refusal check_limits(const GemmProblem& problem, const Tuning& tuning) const override {
    const Job job(design_, problem, tuning);
    const TileGrid grid = tile_grid(job.problem, job.config);
    const int in_cluster = job.config.cluster.k;
    if (in_cluster > 1 && tuning.split_k_slices > 1) {
      return "its cluster splits k already, so --split_k_slices must be 1";
    }
    if (in_cluster > grid.steps) {
      return fmt::format("its cluster splits k {} ways, so k must be above {}", in_cluster,
                         (in_cluster - 1) * job.config.tile.k);
    }
    const int64_t blocks_per_tile = int64_t{job.tuning.split_k_slices} * job.config.cluster.count();
    if (saturating_multiply(grid.count(), blocks_per_tile) >> 30 != 0) {
      return "it counts tiles and their slices only up to 2^30";
    }
    return design_.may_repack() ? Repacker::check_limits(problem) : Refusal{};
  }

  Design design_;
};

}  // namespace

KernelPointer make_kernel(const Design& design) { return std::make_shared<GemmKernel>(design); }

}  // namespace sabre::wgmma
