#include "sabre/runtime/nvrtc.h"

#include <gmock/gmock.h>

#include "sabre/core/error.h"
#include "sabre/runtime/gpus.h"
#include "sabre/runtime/targets.h"

namespace sabre {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class Nvrtc : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_nvrtc()) GTEST_SKIP() << "built without the CUDA Toolkit";
  }
};

TEST_F(Nvrtc, CompilesHopperInstructionsWithEmbeddedHeaders) {
  const EmbeddedFile headers[] = {{"x/one.h", "#include <cstdint>\nint64_t one() { return 1; }"}};
  const KernelSource source{.text = R"(#include "x/one.h"
      extern "C" __global__ void fence(int64_t* out) {
        asm volatile("wgmma.fence.sync.aligned;");
        *out = one();
      })",
                            .headers = headers};
  const Compilation compilation = compile_with_nvrtc(source, 90);
  EXPECT_THAT(compilation.cubin, testing::StartsWith("\177ELF"));
  EXPECT_THAT(compilation.log, HasSubstr("registers"));
  EXPECT_THAT(performance_faults(compilation.log), IsEmpty());
}

TEST_F(Nvrtc, AnErrorNamesTheKernelAndTheCause) {
  const KernelSource source{.name = "broken", .text = "int x = missing;"};
  EXPECT_THAT([&] { compile_with_nvrtc(source, 80); },
              ThrowsMessage<DeviceError>(AllOf(HasSubstr("broken"), HasSubstr("missing"))));
}

TEST_F(Nvrtc, ASpillIsFound) {
  const KernelSource source{.text = R"(
      extern "C" __global__ __maxnreg__(24) void crowded(volatile float* data) {
        float held[64];
        #pragma unroll
        for (int i = 0; i < 64; ++i) held[i] = data[i];
        #pragma unroll
        for (int i = 0; i < 64; ++i) data[i] = held[63 - i];
      })"};
  EXPECT_THAT(performance_faults(compile_with_nvrtc(source, 90).log),
              ElementsAre(HasSubstr("spill stores")));
}

TEST_F(Nvrtc, AnIgnoredRegisterBudgetIsFound) {
  const KernelSource source{.text = R"(
      extern "C" __global__ void unbounded() {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
      })"};
  EXPECT_THAT(performance_faults(compile_with_nvrtc(source, 90).log),
              ElementsAre(HasSubstr("C7508")));
}

TEST_F(Nvrtc, TheIdentityCoversTheTarget) { EXPECT_NE(nvrtc_identity(80), nvrtc_identity(86)); }

TEST(Targets, OnlyKnownCapabilitiesAreMadeUp) {
  EXPECT_EQ(made_up_target(90).shared_bytes, 232448);
  EXPECT_THAT([] { made_up_target(75); }, ThrowsMessage<InputError>(HasSubstr("80, 86, 89, 90")));
}

TEST(Gpus, ANumberPastTheLastIsRefused) {
  EXPECT_THROW(open_gpu(static_cast<int>(list_gpus().size())), InputError);
}

}  // namespace
}  // namespace sabre
