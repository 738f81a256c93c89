#include "sabre/catalogue/wgmma/plan.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "sabre/catalogue/device_source.h"
#include "sabre/catalogue/launch_parameters.h"
#include "sabre/catalogue/reduction.h"
#include "sabre/catalogue/repack/repacker.h"
#include "sabre/catalogue/wgmma/scheduling.h"
#include "sabre/catalogue/wgmma/source.h"
#include "sabre/catalogue/wgmma/tensor_maps.h"
#include "sabre/device/wgmma/params.h"

namespace sabre::wgmma {
namespace {

Tuning transposed(Tuning tuning) {
  if (tuning.raster_order != RasterOrder::heuristic) {
    tuning.raster_order =
        tuning.raster_order == RasterOrder::along_m ? RasterOrder::along_n : RasterOrder::along_m;
  }
  return tuning;
}

KernelSource main_source(const Job& job) {
  return kernel_source(describe(job.design).name, job.config);
}

Partials make_partials(const Job& job, const WorkSchedule& schedule) {
  const Config& config = job.config;
  if (!config.split_tiles || config.cluster.k > 1) return {};
  // Slices that run at the same time can wait for each other and share the adding. Otherwise only
  // the last may wait: it comes after all the others in every worker's order.
  const int slices = schedule.slices.value();
  const bool together = schedule.split_tiles() * slices <= schedule.workers;
  const int reducers = together ? slices : 1;
  return {.tiles = int64_t{schedule.split_tiles()} * config.cluster.count(),
          .parts = schedule.parts(),
          .reducers = config.adds_parts ? reducers : 0,
          .part_bytes = config.tile.m * config.tile.n * sum_bytes(config.signature)};
}

class GemmPlan final : public Plan {
 public:
  GemmPlan(const Job& job, Gpu& gpu)
      : job_(job),
        gpu_(gpu),
        function_(gpu.load(main_source(job), entry_name)),
        repacker_(gpu, job.problem, {job.config.signature.a.layout, job.config.signature.b.layout},
                  job.design.is_mappable()) {
    const Config& config = job.config;
    const int sharing_blocks = config.cluster.m * config.cluster.n;
    shape_ = {.threads = threads(config),
              .cluster = config.cluster.count(),
              .shared_bytes = shared_bytes(config)};
    int blocks = gpu.resident_blocks(function_, shape_);
    if (job.tuning.sm_count > 0) blocks = std::min(blocks, job.tuning.sm_count);

    const TileGrid grid = tile_grid(job.problem, config);
    params_.schedule = make_schedule(job, grid, std::max(1, blocks / sharing_blocks));
    const int concurrent = std::max(1, blocks / config.cluster.count());
    params_.order = tile_order(job.problem.size(), cluster_tile(config), concurrent, job.tuning);
    params_.partials = make_partials(job, params_.schedule);
    // What will not be found in the L2 again should not push out of it what will.
    if (grid.n == 1 && grid.m > 1) params_.a.policy = CachePolicy::evict_first;
    if (grid.m == 1 && grid.n > 1) params_.b.policy = CachePolicy::evict_first;
    if (job.problem.d().bytes() > gpu.target().cache_bytes)
      params_.d_policy = CachePolicy::evict_first;
    shape_.grid[0] = params_.schedule.workers * sharing_blocks;
    if (job.needs_reduction() && params_.partials.tiles > 0) {
      reduction_.emplace(gpu, config.signature, config.tile);
    }
  }

  size_t workspace_bytes() const override {
    return repacker_.workspace_bytes() + params_.partials.bytes();
  }

  void run(const Operands& given, Stream stream) const override {
    Operands operands = given;
    if (job_.design.transposes) std::swap(operands.a, operands.b);
    const auto [inputs, repacked] = repacker_.run(operands, job_.tuning.use_pdl, stream);

    Params params = params_;
    map_input(inputs[0], a_tile(job_.config), params.a_map, params.a);
    map_input(inputs[1], b_tile(job_.config), params.b_map, params.b);
    params.output = output_params(job_.problem, operands);
    if (packs(job_.config)) map_output(params);
    params.partials.workspace =
        static_cast<char*>(operands.workspace) + repacker_.workspace_bytes();

    LaunchShape shape = shape_;
    shape.dependent = repacked || job_.tuning.use_pdl;
    gpu_.launch(function_, shape, &params, stream);
    if (reduction_) {
      const SplitTiles tiles{params.order, params.schedule.whole_tiles, job_.config.cluster};
      reduction_->run(params.output, params.partials, tiles, stream);
    }
  }

 private:
  void map_input(const PlacedMatrix& placed, OperandTile tile, TensorMap& map, Input& input) const {
    map = map_matrix(gpu_, placed, placed.matrix.line_length(),
                     {tile.swizzle_bytes(), tile.box_lines()},
                     job_.config.signature.math == MathMode::tf32)
              .map;
    input.batch_bytes = placed.ref.batch_stride * tile.element_bytes;
    input.imag_bytes = placed.ref.imag_stride * tile.element_bytes;
  }

  void map_output(Params& params) const {
    const Matrix d = job_.problem.d();
    const int unit = full_alignment(d.format.element);
    const int64_t length = d.line_length() / unit * unit;
    const bool in_table = is_pointer_array(job_.problem.signature.kind);
    if (in_table || params.output.d.ld % unit != 0 || length == 0) return;
    const MappedMatrix mapped = map_matrix(gpu_, {d, params.output.d}, length,
                                           {chunk_line_bytes(job_.config), chunk_lines});
    params.d_map = mapped.map;
    params.d_map_base = mapped.base;
    params.d_mapped_length = static_cast<int>(length);
  }

  Params params_{};
  Job job_;
  Gpu& gpu_;
  GpuFunction function_;
  Repacker repacker_;
  LaunchShape shape_;
  std::optional<Reduction> reduction_;
};

}  // namespace

Job::Job(const Design& chosen, const GemmProblem& given_problem, const Tuning& given_tuning)
    : design(chosen),
      problem(chosen.transposes ? sabre::transposed(given_problem) : given_problem),
      tuning(chosen.transposes ? transposed(given_tuning) : given_tuning),
      config(chosen.config) {
  tuning.split_k_slices = std::min(tuning.split_k_slices, tile_grid(problem, config).steps);
  config.reads_c = problem.beta != 0.0;
  config.whole_tiles = tuning.split_k_slices == 1 && config.cluster.k == 1;
  config.split_tiles = design.tiling.stream_k || !config.whole_tiles;
  config.adds_parts =
      config.cluster.k > 1 || (!config.whole_tiles && tuning.split_k_mode == SplitKMode::serial);
}

WorkSchedule make_schedule(const Job& job, const TileGrid& grid, int workers) {
  const auto tiles = static_cast<int>(grid.count());
  const int in_cluster = job.config.cluster.k;
  if (in_cluster > 1) return split_schedule(tiles, grid.steps, in_cluster, tiles * in_cluster);
  if (job.tuning.split_k_slices > 1) {
    return split_schedule(tiles, grid.steps, job.tuning.split_k_slices, workers);
  }
  if (job.design.tiling.stream_k) return stream_schedule(tiles, grid.steps, workers);
  return whole_schedule(tiles, grid.steps, workers);
}

std::vector<KernelSource> sources(const Job& job) {
  std::vector<KernelSource> all = {main_source(job)};
  if (job.design.may_repack()) all.push_back(Repacker::source(job.problem.signature.a.element));
  if (job.needs_reduction())
    all.push_back(Reduction::source(job.config.signature, job.config.tile));
  return all;
}

std::unique_ptr<Plan> make_plan(const Job& job, Gpu& gpu) {
  return std::make_unique<GemmPlan>(job, gpu);
}

}  // namespace sabre::wgmma
