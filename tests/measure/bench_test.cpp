#include <filesystem>

#include <gmock/gmock.h>

#include "measure/stage.h"
#include "support/example_problems.h"

namespace sabre {
namespace {

using support::Script;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

Problem cube(int64_t size) {
  using enum NumericType;
  return make_gemm_problem(support::plain_signature(f32, f32, f32), {size, size, size});
}

const std::string& name_of(const Contender& contender) {
  return contender.kernel->description().name;
}

class Benches : public testing::Test {
 protected:
  Bench& bench(const MeasureOptions& options = {}) {
    bench_.emplace(stage.device, options, std::make_unique<support::ScriptedTimer>(stage));
    bench_->set_problem(cube(24));
    return *bench_;
  }

  Contender kernel(const Script& script) {
    return {std::make_shared<support::ScriptedKernel>(stage, script.name, std::vector{script})};
  }

  KernelPointer vendor(const std::vector<Script>& scripts) {
    return std::make_shared<support::ScriptedKernel>(stage, "vendor", scripts);
  }

  support::Stage stage;

 private:
  std::optional<Bench> bench_;
};

TEST_F(Benches, ARightKernelIsVerifiedAndTimedOnRotatingCopies) {
  const Measurement row = bench().measure(kernel({"right", 0.125}));
  EXPECT_EQ(row.disposition, Disposition::passed);
  EXPECT_EQ(row.references.at(ReferenceProvider::host), Disposition::passed);
  EXPECT_LT(row.error.value(), 1e-6);
  EXPECT_THAT(row.timing.value().samples_ms, AllOf(SizeIs(5), testing::Each(0.125)));
  EXPECT_EQ(row.timing->clock_mhz, 1500);
  EXPECT_EQ(row.timing->copies, 64);
  EXPECT_GE(stage.timed_outputs.size(), 64);
  EXPECT_FALSE(row.speedup);
}

TEST_F(Benches, AWrongKernelIsNeverTimed) {
  const Measurement row = bench().measure(kernel({.name = "wrong", .wrong = true}));
  EXPECT_EQ(row.disposition, Disposition::incorrect);
  EXPECT_THAT(row.message, HasSubstr("wrong"));
  EXPECT_FALSE(row.timing);
  EXPECT_THAT(stage.timed, IsEmpty());
}

TEST_F(Benches, AKernelThatGoesWrongInTimingLosesItsTiming) {
  const Measurement row = bench().measure(kernel({.name = "racy", .wrong_once_timed = true}));
  EXPECT_EQ(row.disposition, Disposition::incorrect);
  EXPECT_THAT(row.message, HasSubstr("after timing"));
  EXPECT_FALSE(row.timing);
}

TEST_F(Benches, AFailureCostsOneRow) {
  Bench& shared = bench();
  const Measurement row = shared.measure(kernel({.name = "broken", .throws = true}));
  EXPECT_EQ(row.disposition, Disposition::failed);
  EXPECT_EQ(row.message, "out of luck");
  EXPECT_EQ(shared.measure(kernel({"right"})).disposition, Disposition::passed);
}

TEST_F(Benches, TheRequestedRunsAreMade) {
  const MeasureOptions options{.verification = {.enabled = false},
                               .timing = {.warmup_iterations = 7, .iterations = 103, .copies = 4}};
  const Measurement row = bench(options).measure(kernel({"counted", 0.125}));
  constexpr int trial_runs = 3;
  EXPECT_EQ(stage.runs, trial_runs + 7 + 103);
  EXPECT_THAT(row.timing.value().samples_ms, testing::Each(0.125));
  EXPECT_EQ(row.disposition, Disposition::not_verified);
}

TEST_F(Benches, WithNothingEnabledAKernelRunsOnce) {
  const MeasureOptions options{.verification = {.enabled = false}, .timing = {.enabled = false}};
  EXPECT_FALSE(bench(options).measure(kernel({"once"})).timing);
  EXPECT_EQ(stage.runs, 1);
}

TEST_F(Benches, AProblemLargerThanMemoryIsRefused) {
  EXPECT_THAT([&] { bench().set_problem(cube(2'000'000)); },
              testing::ThrowsMessage<InputError>(AllOf(HasSubstr("needs"), HasSubstr("free"))));
}

TEST_F(Benches, OnlyAWrongKernelsWorkspaceIsSaved) {
  const std::string prefix = testing::TempDir() + "sabre-saved-" + std::to_string(getpid());
  std::filesystem::create_directory(prefix);
  Bench& saving = bench({.save_workspace = SaveWorkspace::incorrect});
  saving.measure(kernel({prefix + "/right"}));
  EXPECT_TRUE(std::filesystem::is_empty(prefix));
  saving.measure(kernel({.name = prefix + "/wrong", .wrong = true}));
  EXPECT_TRUE(std::filesystem::exists(prefix + "/wrong_cutlass_verified_by_host_D.mat"));
  std::filesystem::remove_all(prefix);
}

TEST_F(Benches, ASearchVerifiesOnlyLeadersAndReportsTheWrongOnes) {
  const std::vector<Contender> contenders = {
      kernel({"slow", 9}),
      kernel({"second", 1.05}),
      kernel({.name = "broken", .throws = true}),
      kernel({"best", 1}),
      kernel({.name = "racy", .run_ms = 0.75, .wrong_once_timed = true}),
      kernel({.name = "wrong", .run_ms = 0.5, .wrong = true})};
  const Search search = bench().search(contenders);
  EXPECT_EQ(name_of(search.winner.value().contender), "best");
  EXPECT_EQ(search.winner->measurement.timing.value().median_ms, 1);
  EXPECT_THAT(stage.untimed, ElementsAre("best", "racy", "wrong"));
  EXPECT_THAT(search.screenings, SizeIs(5));

  std::vector<std::string> rejected;
  for (const auto& [contender, measurement] : search.rejected) {
    rejected.push_back(name_of(contender));
    EXPECT_FALSE(measurement.timing);
  }
  EXPECT_THAT(rejected, ElementsAre("wrong", "racy", "broken"));
}

TEST_F(Benches, AContestDuelsTheVendorsFastestRightAlgorithm) {
  const KernelPointer library =
      vendor({{"default", 4}, {.name = "sloppy", .run_ms = 2, .wrong = true}, {"good", 3}});
  const Contest contest = bench().contest(std::vector{kernel({"ours", 2})}, library);
  const Measurement& ours = contest.ours.winner.value().measurement;
  const Measurement& theirs = contest.vendor.winner.value().measurement;
  EXPECT_EQ(theirs.algorithm, "#2 good; faster but incorrect: #1 sloppy");
  EXPECT_THAT(contest.vendor.rejected, IsEmpty());
  EXPECT_THAT(theirs.timing.value().samples_ms, SizeIs(20));
  EXPECT_EQ(ours.speedup.value().median, 1.5);
}

TEST_F(Benches, ABaselineGivesSpeedupsUntilTheProblemChanges) {
  Bench& shared = bench({.timing = {.iterations = 2}});
  shared.measure_baseline(vendor({{"only", 3}}));
  EXPECT_EQ(shared.measure(kernel({"ours", 2})).speedup.value().median, 1.5);
  shared.set_problem(cube(8));
  EXPECT_FALSE(shared.measure(kernel({"ours", 2})).speedup);
}

TEST_F(Benches, OptionsChooseAmongAVendorsAlgorithms) {
  const KernelPointer library = vendor({{"a", 3}, {"b", 1}, {"c", 2}});
  const auto chosen = [&](const MeasureOptions& options) {
    return bench(options).measure_baseline(library).winner.value().measurement.algorithm;
  };
  EXPECT_EQ(chosen({}), "#1 b");
  EXPECT_EQ(chosen({.algorithm_mode = AlgorithmMode::first}), "#0 a");
  EXPECT_EQ(chosen({.algorithm_mode = AlgorithmMode::matching, .algorithms = {0, 2}}), "#2 c");
}

TEST_F(Benches, OurWinnerIsTimedEvenIfTheVendorHasNothing) {
  const Contest contest = bench().contest(std::vector{kernel({"ours"})}, vendor({}));
  EXPECT_TRUE(contest.ours.winner.value().measurement.timing);
  EXPECT_EQ(contest.vendor.rejected.at(0).measurement.disposition, Disposition::not_supported);
}

}  // namespace
}  // namespace sabre
