// Every GPU kernel family on seeded random problems. For one family, on 16 processes:
//   seq 0 15 | xargs -P16 -I{} env GTEST_TOTAL_SHARDS=16 GTEST_SHARD_INDEX={} gpu_tests
//       --gtest_filter='*RandomProblems*/wgmma_*' --gtest_brief=1
#include "support/random_problems.h"

#include <csignal>
#include <string>
#include <tuple>

#include <gtest/gtest.h>
#include <unistd.h>

#include "sabre/catalogue/families.h"
#include "sabre/runtime/targets.h"
#include "support/example_problems.h"
#include "support/gpu_test.h"

namespace sabre::support {
namespace {

// Compiling a kernel costs far more than running it, so each one gets several problems.
constexpr size_t kernels_per_case = 10;
constexpr size_t problems_per_kernel = 4;
constexpr size_t cases_per_family = 16;
constexpr int max_draws = 3000;
constexpr ProblemLimits limits{.extent = 512, .products = int64_t{1} << 32};

struct Trial {
  KernelPointer kernel;
  GemmProblem problem;
  Tuning tuning;
};

/// The kernels of a family that take a problem, in lists by where they came from. None is empty.
std::vector<KernelList> offers(const KernelFamily& family, const GemmProblem& problem,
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
Trial tuned(ProblemGenerator& generator, const KernelPointer& kernel, const GemmProblem& problem,
            const Target& target) {
  Tuning tuning = generator.tuning();
  if (generator.one_in(5)) tuning = generator.pick(kernel->tunings(problem, target));
  return {kernel, problem, kernel->supports(problem, tuning) ? Tuning{} : tuning};
}

/// One kernel of the family with its problems.
std::vector<Trial> draw_trials(ProblemGenerator& generator, const KernelFamily& family,
                               const Target& target) {
  std::vector<Trial> trials;
  for (int draw = 0; draw < max_draws && trials.size() < problems_per_kernel; ++draw) {
    const GemmSignature signature =
        trials.empty() ? generator.signature() : trials.front().problem.signature;
    const GemmProblem problem = generator.problem(signature, generator.one_in(2));
    if (trials.empty()) {
      const std::vector<KernelList> lists = offers(family, problem, target);
      if (lists.empty()) continue;
      trials.push_back(tuned(generator, generator.pick(generator.pick(lists)), problem, target));
    } else if (!trials.front().kernel->supports(problem, {})) {
      trials.push_back(tuned(generator, trials.front().kernel, problem, target));
    }
  }
  return trials;
}

std::vector<Trial> draw_case(const KernelFamily& family, size_t number, const Target& target) {
  ProblemGenerator generator(std::hash<std::string>{}(family.label()) + number, limits);
  std::vector<Trial> trials;
  for (size_t i = 0; i < kernels_per_case; ++i) {
    const std::vector<Trial> drawn = draw_trials(generator, family, target);
    trials.insert(trials.end(), drawn.begin(), drawn.end());
  }
  return trials;
}

/// Ends the process, naming the trial, if a kernel never finishes.
class Watchdog {
 public:
  explicit Watchdog(const std::string& what) {
    message_ = "hung: " + what + "\n";
    std::signal(SIGALRM, [](int) {
      std::ignore = write(STDERR_FILENO, message_.data(), message_.size());
      _exit(1);
    });
    alarm(20);
  }
  ~Watchdog() { alarm(0); }

 private:
  static inline std::string message_;
};

class FamilyTest : public GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped()) return;
    try {
      gpu().synchronize();
    } catch (const DeviceError&) {
      GTEST_SKIP() << "an earlier test has left the GPU unusable";
    }
  }

  /// Stops at a fault that leaves the GPU unusable.
  static void expect_right(const std::vector<Trial>& trials) {
    std::vector<KernelSource> sources = {reference_source()};
    for (const auto& [kernel, problem, tuning] : trials) {
      for (const KernelSource& source : kernel->sources(problem, tuning)) sources.push_back(source);
    }
    EXPECT_NO_THROW(gpu().compile(sources));
    for (const Trial& trial : trials) {
      expect_right(trial);
      ASSERT_NO_THROW(gpu().synchronize());
    }
  }

 private:
  static void expect_right(const Trial& trial) {
    const auto& [kernel, problem, tuning] = trial;
    const std::string what = kernel->description().name + " on " + describe(problem, tuning);
    const Watchdog watchdog(what);
    try {
      const std::unique_ptr<Plan> plan = kernel->prepare(problem, tuning, gpu());
      // It spares each process the loading of cuBLAS.
      Verifier verifier(workbench(), problem, {.providers = {{ReferenceProvider::device}}}, 1);
      Verdict verdict = verifier.check(*plan);
      if (is_right(verdict, problem)) {
        const Verdict again = verifier.recheck(*plan);
        if (again.outcome == Outcome::incorrect) verdict = again;
      }
      EXPECT_TRUE(is_right(verdict, problem)) << what << '\n' << verdict.message;
    } catch (const DeviceError& error) {
      ADD_FAILURE() << what << '\n' << error.what();
    }
  }
};

using FamilyCase = std::tuple<const KernelFamily*, size_t>;

class RandomProblems : public FamilyTest, public ::testing::WithParamInterface<FamilyCase> {};

TEST_P(RandomProblems, Pass) {
  const auto [family, number] = GetParam();
  const std::vector<Trial> trials = draw_case(*family, number, gpu().target());
  if (trials.empty()) GTEST_SKIP() << family->label() << " has no kernels for this GPU";
  expect_right(trials);
}

INSTANTIATE_TEST_SUITE_P(Families, RandomProblems,
                         ::testing::Combine(::testing::ValuesIn(gpu_families()),
                                            ::testing::Range<size_t>(0, cases_per_family)),
                         [](const auto& tested) {
                           return fmt::format("{}_{}", std::get<0>(tested.param)->label(),
                                              std::get<1>(tested.param));
                         });

/// In each, the later lines or batches of one operand lie more than 2^31 elements from its start.
std::vector<GemmProblem> far_reaching_problems(const GemmSignature& signature, int64_t misaligned) {
  std::vector<GemmProblem> problems;
  for (size_t operand = 0; operand < 4; ++operand) {
    std::array<Strides, 4> lines;
    lines.at(operand).ld = (int64_t{1} << 24) + misaligned;
    problems.push_back(make_gemm_problem(signature, {136, 136, 136}, 1, lines));
    std::array<Strides, 4> batches;
    batches.at(operand).batch = (int64_t{1} << 30) + 64 + misaligned;
    problems.push_back(make_gemm_problem(signature, {16, 16, 16}, 3, batches));
  }
  for (GemmProblem& problem : problems) problem.beta = 1;
  return problems;
}

TEST_F(FamilyTest, OffsetsPassTwoToThe31) {
  using enum NumericType;
  std::vector<GemmProblem> problems;
  for (const auto& [type, misaligned] : {std::pair{f16, 0}, {f16, 1}, {f32, 0}}) {
    const auto some = far_reaching_problems(plain_signature(type, f32, type), misaligned);
    problems.insert(problems.end(), some.begin(), some.end());
  }
  std::vector<Trial> trials;
  for (const GemmProblem& problem : problems) {
    const int64_t bytes = Verifier::bytes_needed(problem, {}, gpu().target());
    if (bytes > gpu().free_bytes()) GTEST_SKIP() << "it needs " << bytes << " bytes of GPU memory";
    for (const KernelFamily* family : gpu_families()) {
      const std::vector<KernelList> lists = offers(*family, problem, gpu().target());
      if (!lists.empty()) trials.push_back({lists.front().front(), problem, {}});
    }
  }
  EXPECT_GE(trials.size(), problems.size()) << "some have no kernel";
  expect_right(trials);
}

// These need no GPU.

TEST(RandomProblemCoverage, TheCasesHoldTwoThousandProblemsOnHopper) {
  size_t problems = 0;
  for (const KernelFamily* family : gpu_families()) {
    for (size_t number = 0; number < cases_per_family; ++number) {
      problems += draw_case(*family, number, made_up_target(90)).size();
    }
  }
  EXPECT_GE(problems, 2000);
}

TEST(RandomProblemCoverage, EachHasAKernel) {
  const std::vector<const KernelFamily*> families = gpu_families();
  ProblemGenerator generator(2019, limits);
  for (int i = 0; i < 2400; ++i) {
    const GemmProblem problem = generator.problem(generator.signature(), generator.one_in(2));
    for (const int capability : {80, 90}) {
      const auto serves = [&](const KernelFamily* family) {
        return !offers(*family, problem, made_up_target(capability)).empty();
      };
      ASSERT_TRUE(std::any_of(families.begin(), families.end(), serves))
          << "no kernel for sm_" << capability << " takes " << describe(problem);
    }
  }
}

}  // namespace
}  // namespace sabre::support
