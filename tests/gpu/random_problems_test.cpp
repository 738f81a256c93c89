// Every GPU kernel family on seeded random products and convolutions. For one family, on 16
// processes:
//   seq 0 15 | xargs -P16 -I{} env GTEST_TOTAL_SHARDS=16 GTEST_SHARD_INDEX={} gpu_tests
//       --gtest_filter='*RandomConvolutions*/wgmma_*' --gtest_brief=1
#include "support/random_problems.h"

#include <csignal>
#include <string>
#include <tuple>

#include <gtest/gtest.h>
#include <unistd.h>

#include "sabre/catalogue/families.h"
#include "sabre/runtime/targets.h"
#include "support/example_problems.h"
#include "support/family_trials.h"
#include "support/gpu_test.h"
#include "support/random_convolutions.h"

namespace sabre::support {
namespace {

constexpr size_t cases_per_family = 16;
constexpr Workload<ProblemGenerator> products{
    .limits = {.extent = 512, .products = int64_t{1} << 32},
    .kernels_per_case = 10,
    .problems_per_kernel = 4};
constexpr Workload<ConvolutionGenerator> convolutions{
    .limits = {.extent = 256, .products = int64_t{1} << 32},
    .kernels_per_case = 4,
    .problems_per_kernel = 6};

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

class RandomCase : public FamilyTest, public ::testing::WithParamInterface<FamilyCase> {
 protected:
  template <class Generator>
  static void run(const Workload<Generator>& workload) {
    const auto [family, number] = GetParam();
    const std::vector<Trial> trials = workload.draw_case(*family, number, gpu().target());
    if (trials.empty()) GTEST_SKIP() << family->label() << " has no such kernels for this GPU";
    expect_right(trials);
  }
};

auto all_cases() {
  return ::testing::Combine(::testing::ValuesIn(gpu_families()),
                            ::testing::Range<size_t>(0, cases_per_family));
}

std::string case_name(const ::testing::TestParamInfo<FamilyCase>& tested) {
  return fmt::format("{}_{}", std::get<0>(tested.param)->label(), std::get<1>(tested.param));
}

class RandomProblems : public RandomCase {};
TEST_P(RandomProblems, Pass) { run(products); }
INSTANTIATE_TEST_SUITE_P(Families, RandomProblems, all_cases(), case_name);

class RandomConvolutions : public RandomCase {};
TEST_P(RandomConvolutions, Pass) { run(convolutions); }
INSTANTIATE_TEST_SUITE_P(Families, RandomConvolutions, all_cases(), case_name);

/// In each, the later lines or batches of one operand lie more than 2^31 elements from its start.
std::vector<Problem> far_reaching_problems(const Signature& signature, int64_t misaligned) {
  std::vector<Problem> problems;
  for (size_t operand = 0; operand < 4; ++operand) {
    std::array<Strides, 4> lines;
    lines.at(operand).ld = (int64_t{1} << 24) + misaligned;
    problems.push_back(make_gemm_problem(signature, {136, 136, 136}, 1, lines));
    std::array<Strides, 4> batches;
    batches.at(operand).batch = (int64_t{1} << 30) + 64 + misaligned;
    problems.push_back(make_gemm_problem(signature, {16, 16, 16}, 3, batches));
  }
  for (Problem& problem : problems) problem.beta = 1;
  return problems;
}

TEST_F(FamilyTest, OffsetsPassTwoToThe31) {
  using enum NumericType;
  std::vector<Problem> problems;
  for (const auto& [type, misaligned] : {std::pair{f16, 0}, {f16, 1}, {f32, 0}}) {
    const auto some = far_reaching_problems(plain_signature(type, f32, type), misaligned);
    problems.insert(problems.end(), some.begin(), some.end());
  }
  std::vector<Trial> trials;
  for (const Problem& problem : problems) {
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

template <class Generator>
size_t count_on_hopper(const Workload<Generator>& workload) {
  size_t problems = 0;
  for (const KernelFamily* family : gpu_families()) {
    for (size_t number = 0; number < cases_per_family; ++number) {
      const size_t drawn = workload.draw_case(*family, number, made_up_target(90)).size();
      if (drawn == 0) break;
      problems += drawn;
    }
  }
  return problems;
}

template <class Generator>
void expect_a_kernel_for_each(const Workload<Generator>& workload, int count) {
  const std::vector<const KernelFamily*> families = gpu_families();
  Generator generator(2019, workload.limits);
  for (int i = 0; i < count; ++i) {
    const Problem problem = generator.problem(generator.signature(), generator.one_in(2));
    for (const int capability : {80, 90}) {
      const auto serves = [&](const KernelFamily* family) {
        return !offers(*family, problem, made_up_target(capability)).empty();
      };
      ASSERT_TRUE(std::any_of(families.begin(), families.end(), serves))
          << "no kernel for sm_" << capability << " takes " << describe(problem);
    }
  }
}

TEST(RandomProblemCoverage, TheCasesHoldTwoThousandProblemsOnHopper) {
  EXPECT_GE(count_on_hopper(products), 2000);
}

TEST(RandomProblemCoverage, EachHasAKernel) { expect_a_kernel_for_each(products, 2400); }

TEST(ConvolutionCoverage, TheCasesHoldAThousandOnHopper) {
  EXPECT_GE(count_on_hopper(convolutions), 1000);
}

TEST(ConvolutionCoverage, EachHasAKernel) { expect_a_kernel_for_each(convolutions, 1500); }

}  // namespace
}  // namespace sabre::support
