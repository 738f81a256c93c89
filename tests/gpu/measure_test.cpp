// The runtime, the cuBLAS adapter and the bench on a real GPU. No test depends on speed.
#include <gmock/gmock.h>

#include "sabre/catalogue/families.h"
#include "sabre/profiler/measure/bench.h"
#include "sabre/reference/vendor/vendors.h"
#include "support/example_problems.h"
#include "support/gpu_test.h"

namespace sabre::support {
namespace {

using enum NumericType;
using ::testing::Each;
using ::testing::Gt;
using ::testing::SizeIs;

class Runtime : public GpuTest {
 protected:
  /// Each block adds one to the counter, by way of the last byte of its shared memory.
  static void count_blocks(const Buffer& counter, LaunchShape shape, Stream stream) {
    const KernelSource source{.text = R"(
        struct Parameters { int* counter; int shared_bytes; };
        extern "C" __global__ void count(Parameters given) {
          extern __shared__ volatile char shared[];
          shared[given.shared_bytes - 1] = 1;
          atomicAdd(given.counter, shared[given.shared_bytes - 1]);
        })"};
    shape.shared_bytes = gpu().target().shared_bytes;
    const struct {
      void* counter;
      int shared_bytes;
    } parameters{counter.get(), shape.shared_bytes};
    gpu().launch(gpu().load(source, "count"), shape, &parameters, stream);
  }

  static Buffer new_counter() {
    Buffer counter = gpu().allocate(sizeof(int));
    gpu().set_bytes(counter.get(), 0, sizeof(int));
    return counter;
  }

  static int read(const Buffer& counter) {
    int value = 0;
    gpu().download(&value, counter.get(), sizeof(value));
    return value;
  }
};

TEST_F(Runtime, AKernelMayUseAllSharedMemory) {
  const Buffer counter = new_counter();
  count_blocks(counter, {.grid = {2, 3, 4}}, gpu().stream());
  EXPECT_EQ(read(counter), 24);
}

TEST_F(Runtime, ARecordingRunsOnlyWhenReplayed) {
  const Buffer counter = new_counter();
  const std::unique_ptr<Timer> timer = gpu().make_timer();
  const auto recording = timer->record([&](Stream stream) { count_blocks(counter, {}, stream); });
  EXPECT_EQ(read(counter), 0);
  const std::vector<Lap> laps = timer->replay(std::vector<const Recording*>(600, recording.get()));
  EXPECT_EQ(read(counter), 600);
  EXPECT_THAT(laps, SizeIs(600));
  EXPECT_THAT(laps, Each(::testing::Field(&Lap::ms, ::testing::Ge(0))));
}

TEST_F(Runtime, TheGpuSurvivesARejectedLaunch) {
  const Buffer counter = new_counter();
  const auto too_wide = [&](Stream stream) { count_blocks(counter, {.threads = 5000}, stream); };
  EXPECT_THROW(gpu().make_timer()->record(too_wide), DeviceError);
  count_blocks(counter, {}, gpu().stream());
  EXPECT_EQ(read(counter), 1);
}

using GpuBench = GpuTest;

TEST_F(GpuBench, AKernelDuelsItself) {
  const Problem problem = make_gemm_problem(plain_signature(bf16, f32, bf16), {512, 512, 512});
  KernelList kernels;
  for (const KernelFamily* family : gpu_families()) {
    if (kernels.empty()) kernels = family->curated(problem.signature, gpu().target());
  }
  Bench bench(gpu(), {});
  bench.set_problem(problem);
  const Contest contest = bench.contest(std::vector<Contender>{{kernels.at(0)}}, kernels.at(0));

  const Measurement& ours = contest.ours.winner.value().measurement;
  const Measurement& theirs = contest.vendor.winner.value().measurement;
  EXPECT_EQ(ours.disposition, Disposition::passed);
  EXPECT_THAT(ours.timing.value().samples_ms, Each(Gt(0)));
  EXPECT_THAT(theirs.timing.value().samples_ms, SizeIs(ours.timing->samples_ms.size()));
  EXPECT_EQ(ours.timing->copies, theirs.timing->copies);
  EXPECT_TRUE(ours.timing->clock_mhz);
  EXPECT_LE(ours.speedup.value().low, ours.speedup->median);
  EXPECT_LE(ours.speedup->median, ours.speedup->high);
  EXPECT_THAT(ours.binary_hash, SizeIs(32));
}

TEST_F(GpuBench, CublasIsRightInEveryForm) {
  using enum ProblemKind;
  const MatrixFormat half{f16, Layout::row};
  const MatrixFormat conjugate_half{f16, Layout::column, true};
  const std::vector<Signature> signatures = {
      {universal, half, {f16}, half, half},
      {array, half, half, {f32}, {f32}},
      {planar_complex, conjugate_half, half, half, half},
      {planar_complex_array, half, conjugate_half, {f16}, {f16}},
      {universal, {s8, Layout::row}, {s8}, {s32}, {s32}, s32},
      {universal, {f32}, {f32}, {f32}, {f32}, f32, MathMode::tf32},
      {universal, {cf64, Layout::row, true}, {cf64}, {cf64}, {cf64}, cf64}};
  Bench bench(gpu(), {.timing = {.enabled = false}});
  for (size_t i = 0; i < signatures.size(); ++i) {
    const Problem problem =
        with_scalars(make_gemm_problem(signatures[i], {48, 32, 80}, 3), 1, i % 2 == 0 ? 1 : 0);
    bench.set_problem(problem);
    const Search search =
        bench.measure_baseline(vendor_kernel(Vendor::cublas, problem, gpu().target()).kernel);
    ASSERT_TRUE(search.winner) << i << ": " << search.rejected.at(0).measurement.message;
    EXPECT_EQ(search.winner->measurement.disposition, Disposition::passed) << i;
  }
}

}  // namespace
}  // namespace sabre::support
