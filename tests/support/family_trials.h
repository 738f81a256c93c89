// Draws kernels of one family, each with random problems that it takes.
#pragma once

#include <string>
#include <vector>

#include "sabre/catalogue/family.h"
#include "support/random_draws.h"

namespace sabre::support {

struct Trial {
  KernelPointer kernel;
  Problem problem;
  Tuning tuning;
};

/// The kernels of a family that take a problem, in lists by where they came from. None is empty.
inline std::vector<KernelList> offers(const KernelFamily& family, const Problem& problem,
                                      const Target& target) {
  KernelList built;
  for (int alignment = full_alignment(problem.signature.a.element); alignment > 0; alignment /= 2) {
    const KernelList some = family.build(problem.signature, target, {.alignment = alignment});
    built.insert(built.end(), some.begin(), some.end());
  }
  std::vector<KernelList> lists = {family.curated(problem.signature, target),
                                   family.specialists(problem, target),
                                   family.search_space(problem, target), built};
  for (KernelList& list : lists) {
    std::erase_if(list, [&](const KernelPointer& kernel) { return kernel->supports(problem, {}); });
  }
  std::erase_if(lists, [](const KernelList& list) { return list.empty(); });
  return lists;
}

/// With random knobs where the kernel takes them, and at times with those that a search would try.
inline Trial tuned(RandomDraws& generator, const KernelPointer& kernel, const Problem& problem,
                   const Target& target) {
  Tuning tuning = generator.tuning();
  if (generator.one_in(5)) tuning = generator.pick(kernel->tunings(problem, target));
  return {kernel, problem, kernel->supports(problem, tuning) ? Tuning{} : tuning};
}

/// Compiling a kernel costs far more than running it, so each one gets several problems.
template <class Generator>
struct Workload {
  static constexpr int max_draws = 3000;

  ProblemLimits limits;
  size_t kernels_per_case = 0;
  size_t problems_per_kernel = 0;

  /// Empty when the family takes none of the generator's problems.
  std::vector<Trial> draw_case(const KernelFamily& family, size_t number,
                               const Target& target) const {
    Generator generator(std::hash<std::string>{}(family.label()) + number, limits);
    std::vector<Trial> trials;
    for (size_t i = 0; i < kernels_per_case; ++i) {
      const std::vector<Trial> drawn = draw_trials(generator, family, target);
      trials.insert(trials.end(), drawn.begin(), drawn.end());
      if (trials.empty()) break;
    }
    return trials;
  }

 private:
  /// One kernel of the family with its problems.
  std::vector<Trial> draw_trials(Generator& generator, const KernelFamily& family,
                                 const Target& target) const {
    std::vector<Trial> trials;
    for (int draw = 0; draw < max_draws && trials.empty(); ++draw) {
      const Signature signature = generator.signature();
      const Problem problem = generator.problem(signature, generator.one_in(2));
      const std::vector<KernelList> lists = offers(family, problem, target);
      if (lists.empty()) continue;
      trials.push_back(tuned(generator, generator.pick(generator.pick(lists)), problem, target));
    }
    if (trials.empty()) return trials;
    const Trial first = trials.front();
    for (int draw = 0; draw < max_draws && trials.size() < problems_per_kernel; ++draw) {
      const Problem problem = generator.another(first.problem);
      if (first.kernel->supports(problem, {})) continue;
      trials.push_back(tuned(generator, first.kernel, problem, target));
    }
    return trials;
  }
};

}  // namespace sabre::support
