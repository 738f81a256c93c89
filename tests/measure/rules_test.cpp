#include <numeric>

#include <gmock/gmock.h>

#include "sabre/profiler/measure/roofline.h"
#include "sabre/profiler/measure/schedule.h"
#include "sabre/profiler/measure/statistics.h"
#include "sabre/runtime/targets.h"
#include "support/example_problems.h"

namespace sabre {
namespace {

using enum NumericType;
constexpr int64_t megabyte = 1'000'000;

Workload workload(std::vector<double> run_ms, int64_t copy_bytes) {
  return {.run_ms = std::move(run_ms),
          .copy_bytes = copy_bytes,
          .cache_bytes = 50 * megabyte,
          .max_copies = 1000};
}

Schedule reporting(const Workload& work, const TimingOptions& options = {}) {
  return make_schedule(options, Purpose::reporting, work);
}

int timed_runs(const Schedule& schedule) {
  return schedule.rounds * schedule.paces[0].runs + schedule.extra_runs;
}

TEST(Statistics, MedianAndNoiseIgnoreAnOutlier) {
  EXPECT_DOUBLE_EQ(median({11, 900, 9, 10, 8}), 10);
  EXPECT_DOUBLE_EQ(median({4, 1}), 2.5);
  EXPECT_DOUBLE_EQ(noise({11, 900, 9, 10, 8}), 0.2);
  EXPECT_DOUBLE_EQ(noise({7}), 0);
}

TEST(Statistics, TwentyRatiosAreBoundedByTheFifthAndSixteenth) {
  std::vector<double> vendor(20);
  std::iota(vendor.rbegin(), vendor.rend(), 1);
  const Speedup result = speedup(vendor, std::vector<double>(20, 1));
  EXPECT_DOUBLE_EQ(result.median, 10.5);
  EXPECT_DOUBLE_EQ(result.low, 5);
  EXPECT_DOUBLE_EQ(result.high, 16);
}

TEST(Statistics, RatiosArePairedByRoundSoDriftCancels) {
  const Speedup result = speedup(std::vector{2.0, 8.0, 4.0}, std::vector{1.0, 4.0, 2.0});
  EXPECT_DOUBLE_EQ(result.low, 2);
  EXPECT_DOUBLE_EQ(result.high, 2);
}

TEST(Rotation, CoversThreeCachesInWholeRotations) {
  const Workload work = workload({0.025}, 24 * megabyte);
  const Schedule schedule = reporting(work);
  EXPECT_EQ(schedule.copies, 7);
  EXPECT_EQ(schedule.paces[0].runs, 14);
  EXPECT_FALSE(is_cache_warm(work, schedule.copies));
}

TEST(Rotation, StopsAtSixtyFourCopiesAndIsThenWarm) {
  const Workload work = workload({0.003}, megabyte);
  EXPECT_EQ(reporting(work).copies, 64);
  EXPECT_TRUE(is_cache_warm(work, 64));
}

TEST(Rotation, FollowsTheOptionsAndShrinksToFit) {
  Workload work = workload({0.025}, 24 * megabyte);
  EXPECT_EQ(reporting(work, {.copies = 100}).copies, 100);
  EXPECT_EQ(reporting(work, {.cache_bytes = 0}).copies, 1);
  EXPECT_EQ(reporting(work, {.cache_bytes = 10 * megabyte}).copies, 2);
  work.max_copies = 3;
  EXPECT_EQ(reporting(work).copies, 3);
  EXPECT_EQ(reporting(work, {.copies = 100}).copies, 3);
}

TEST(Schedules, ASlowKernelRunsThreeTimesOnOneCopy) {
  const Schedule schedule = reporting(workload({500}, 20 * megabyte));
  EXPECT_EQ(schedule.copies, 1);
  EXPECT_EQ(schedule.paces[0].warmup_laps, 0);
  EXPECT_EQ(timed_runs(schedule), 3);
}

TEST(Schedules, RequestedIterationsAreRunExactly) {
  for (const int iterations : {1, 5, 14, 15, 100, 1009}) {
    const Schedule schedule =
        reporting(workload({0.025}, 24 * megabyte), {.iterations = iterations});
    EXPECT_EQ(timed_runs(schedule), iterations);
    EXPECT_LE(schedule.copies, iterations);
    EXPECT_FALSE(schedule.adaptive);
  }
}

TEST(Schedules, ADurationSetsTheCountWhenIterationsDoNot) {
  const Workload work = workload({0.25}, 200 * megabyte);
  EXPECT_EQ(timed_runs(reporting(work, {.iterations = 0})), 40);
  EXPECT_EQ(timed_runs(reporting(work, {.duration_ms = 100})), 400);
  EXPECT_EQ(timed_runs(reporting(work, {.duration_ms = 1})), 10);
  EXPECT_EQ(timed_runs(reporting(work, {.duration_ms = 1, .min_iterations = 2})), 4);
  EXPECT_EQ(timed_runs(reporting(work, {.iterations = 7, .duration_ms = 100})), 7);
}

TEST(Schedules, ADuelHasTwentyRoundsOfEquallyLongLaps) {
  const Schedule schedule = reporting(workload({0.125, 0.5}, 200 * megabyte));
  EXPECT_EQ(schedule.rounds, 20);
  EXPECT_EQ(schedule.paces[0].runs, 8);
  EXPECT_EQ(schedule.paces[1].runs, 2);
  EXPECT_FALSE(schedule.adaptive);
}

TEST(Schedules, SustainedTurnsDropTheirFirstHalf) {
  const Pace pace = reporting(workload({2}, 200 * megabyte), {.sustained = true}).paces[0];
  EXPECT_EQ(pace.warmup_laps, 1500);
  EXPECT_EQ(pace.untimed_laps, 50);
  EXPECT_EQ(pace.timed_laps, 50);
}

TEST(Schedules, SamplingStopsWhenQuietOrLong) {
  EXPECT_FALSE(wants_more_samples({1, 1.01, 1, 1, 5}, 1));
  EXPECT_TRUE(wants_more_samples({1, 1.1, 1.2, 1.3, 1.4}, 1));
  EXPECT_FALSE(wants_more_samples({1, 1.1, 1.2, 1.3, 1.4}, 100));
}

TEST(Schedules, EachSideGoesFirstInHalfTheRounds) {
  std::mt19937 random(1);
  int ours_first = 0;
  for (const std::vector<int>& order : balanced_orders(2, 20, random)) {
    EXPECT_THAT(order, testing::UnorderedElementsAre(0, 1));
    ours_first += order[0] == 0 ? 1 : 0;
  }
  EXPECT_EQ(ours_first, 10);
}

TEST(Roofline, IsTheLongerOfArithmeticAndTraffic) {
  const GpuInfo h100{
      .target = made_up_target(90), .memory_bytes_per_second = 3e12, .max_clock_mhz = 1830};
  const Signature signature = support::plain_signature(bf16, f32, bf16);
  // NVIDIA quotes 989 TFLOP/s at this clock.
  EXPECT_NEAR(*roofline_ms(make_gemm_problem(signature, {10000, 10000, 4945}), h100), 1, 1e-3);
  EXPECT_NEAR(*roofline_ms(make_gemm_problem(signature, {1, 50000, 30000}), h100), 1, 1e-3);
}

TEST(Roofline, CountsOnlyThePixelsAndProductsThatAConvolutionNeeds) {
  const MatrixFormat format{f32, Layout::nhwc};
  const auto problem = [&](ProblemKind direction, ConvAxis width) {
    return make_conv_problem({direction, format, format, format, format},
                             {.axes = {{}, {}, width}});
  };
  const ConvAxis sparse{.input = 10, .output = 5, .stride = 2};
  EXPECT_EQ(touched_bytes(problem(ProblemKind::fprop, sparse)), 4 * (5 + 1 + 5));
  EXPECT_EQ(touched_bytes(problem(ProblemKind::dgrad, sparse)), 4 * (5 + 1 + 10));

  // Of 5 outputs by 3 taps, one pair meets the padding.
  const GpuInfo slow{
      .target = made_up_target(90), .memory_bytes_per_second = 1e30, .max_clock_mhz = 1};
  const ConvAxis padded{.input = 10, .filter = 3, .output = 5, .pad = 1, .stride = 2};
  EXPECT_EQ(
      roofline_ms(problem(ProblemKind::dgrad, padded), slow),
      roofline_ms(make_gemm_problem(support::plain_signature(f32, f32, f32), {14, 1, 1}), slow));
}

TEST(Roofline, CountsNeitherPaddingNorRepeatsOfASharedInput) {
  const Problem problem = make_gemm_problem(support::plain_signature(f32, f32, f32), {2, 3, 5}, 10,
                                            {{{.batch = 0}, {.ld = 1000}}});
  EXPECT_EQ(touched_bytes(problem), 4 * (10 + 150 + 60));
  EXPECT_EQ(touched_bytes(support::with_scalars(problem, 1, 1)), 4 * (10 + 150 + 120));
}

}  // namespace
}  // namespace sabre
