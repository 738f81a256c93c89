#include "sabre/catalogue/multistage/family.h"

#include <algorithm>
#include <utility>

#include "sabre/catalogue/launch_parameters.h"
#include "sabre/catalogue/multistage/cost_model.h"
#include "sabre/catalogue/multistage/kernel.h"
#include "sabre/catalogue/multistage/limits.h"

namespace sabre::multistage {
namespace {

/// The tiling with the knobs of the request in place of its own, if that can be built.
std::optional<Config> configure(const GemmSignature& signature, const Instruction& instruction,
                                const Tiling& tiling, const TileRequest& request,
                                const Target& target) {
  Config config{.signature = signature,
                .instruction = instruction,
                .tile = request.cta.over(tiling.tile),
                .stages = request.stages.value_or(tiling.stages),
                .alignment = request.alignment.value_or(full_alignment(signature.a.element))};
  const bool keeps_warps = tiling.warps && config.tile == tiling.tile;
  config.warps = request.warps.over(keeps_warps ? *tiling.warps : usual_warps(config));
  while (!can_build(config, target)) {
    if (request.stages || config.stages == 2) return {};
    --config.stages;
  }
  return config;
}

void add_configs(std::vector<Config>& configs, const GemmSignature& signature,
                 const Instruction& instruction, const std::vector<Tiling>& tilings,
                 const TileRequest& request, const Target& target) {
  for (const Tiling& tiling : tilings) {
    const std::optional<Config> config = configure(signature, instruction, tiling, request, target);
    if (config && std::find(configs.begin(), configs.end(), *config) == configs.end()) {
      configs.push_back(*config);
    }
  }
}

KernelList make_kernels(const std::vector<Config>& configs, const Target& target) {
  KernelList kernels;
  for (const Config& config : configs) kernels.push_back(make_kernel(config, target));
  return kernels;
}

double least_cycles(const Config& config, const GemmProblem& problem, const Target& target) {
  return likely_splits(config, problem, target).front().cycles;
}

}  // namespace

KernelList Family::curated(const GemmSignature& signature, const Target& target) const {
  const std::vector<Instruction> usable = usable_instructions(signature, target);
  if (usable.empty()) return {};
  std::vector<Config> configs;
  add_configs(configs, signature, usable.front(), tilings(signature).curated, {}, target);
  return make_kernels(configs, target);
}

KernelList Family::build(const GemmSignature& signature, const Target& target,
                         const TileRequest& request) const {
  if (!request.cluster.matches(Shape{})) return {};
  std::vector<Config> configs;
  for (const Instruction& instruction : usable_instructions(signature, target)) {
    if (!request.instruction.matches(instruction.shape)) continue;
    add_configs(configs, signature, instruction, all_tilings(signature), request, target);
  }
  return make_kernels(configs, target);
}

KernelList Family::specialists(const GemmProblem& problem, const Target& target) const {
  const auto [m, n, k] = problem.size();
  if (std::min(m, n) > 32) return {};
  std::vector<Config> configs = ranked(problem, target);
  configs.resize(std::min<size_t>(configs.size(), 1));
  return make_kernels(configs, target);
}

KernelList Family::search_space(const GemmProblem& problem, const Target& target) const {
  constexpr size_t most = 6;
  std::vector<Config> configs = ranked(problem, target);
  if (configs.empty()) return {};
  configs.resize(std::min(configs.size(), most));
  const double limit = 1.2 * least_cycles(configs.front(), problem, target);
  std::erase_if(configs, [&](const Config& c) { return least_cycles(c, problem, target) > limit; });
  return make_kernels(configs, target);
}

std::vector<Instruction> Family::usable_instructions(const GemmSignature& signature,
                                                     const Target& target) const {
  std::vector<Instruction> all = instructions(signature, target);
  std::erase_if(all, [&](const Instruction& instruction) {
    return least_compute_capability(instruction, signature) > target.compute_capability;
  });
  return all;
}

std::vector<Tiling> Family::all_tilings(const GemmSignature& signature) const {
  auto [all, others] = tilings(signature);
  all.insert(all.end(), others.begin(), others.end());
  return all;
}

std::vector<Config> Family::ranked(const GemmProblem& problem, const Target& target) const {
  const GemmSignature& signature = problem.signature;
  const std::vector<Instruction> usable = usable_instructions(signature, target);
  if (usable.empty() || is_outclassed(problem, target)) return {};
  std::vector<Config> configs;
  add_configs(configs, signature, usable.front(), all_tilings(signature),
              {.alignment = input_alignment(problem)}, target);
  std::stable_sort(configs.begin(), configs.end(), [&](const Config& a, const Config& b) {
    return least_cycles(a, problem, target) < least_cycles(b, problem, target);
  });
  return configs;
}

}  // namespace sabre::multistage
