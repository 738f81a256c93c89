#include "sabre/runtime/gpus.h"

#include <fmt/core.h>
#include <nvrtc.h>

#include "sabre/core/error.h"
#include "sabre/runtime/cuda/calls.h"
#include "sabre/runtime/cuda/cuda_gpu.h"

namespace sabre {
namespace {

/// 0 with no driver.
int driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);
  return version;
}

std::string version_text(int version) {
  return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

int count_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  // A missing driver and an outdated one give the same status.
  const bool no_driver = status == cudaErrorStubLibrary ||
                         (status == cudaErrorInsufficientDriver && driver_version() == 0);
  if (no_driver || status == cudaErrorNoDevice) return 0;
  check(status, "start the NVIDIA driver");
  return count;
}

GpuInfo describe_gpu(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "query the GPU");
  const auto hertz = [&](cudaDeviceAttr clock) {
    int kilohertz = 0;
    check(cudaDeviceGetAttribute(&kilohertz, clock, index), "query the GPU's clocks");
    return 1e3 * kilohertz;
  };
  // Memory moves data on both edges of its clock.
  const double bytes_per_cycle = 2.0 * properties.memoryBusWidth / 8;
  return {.index = index,
          .name = properties.name,
          .target = {.compute_capability = 10 * properties.major + properties.minor,
                     .sm_count = properties.multiProcessorCount,
                     .cache_bytes = properties.l2CacheSize,
                     .shared_bytes = static_cast<int>(properties.sharedMemPerBlockOptin)},
          .board_group = properties.multiGpuBoardGroupID,
          .memory_bytes = static_cast<int64_t>(properties.totalGlobalMem),
          .memory_bytes_per_second = bytes_per_cycle * hertz(cudaDevAttrMemoryClockRate),
          .max_clock_mhz = hertz(cudaDevAttrClockRate) / 1e6};
}

}  // namespace

std::vector<GpuInfo> list_gpus() {
  std::vector<GpuInfo> gpus(count_gpus());
  for (size_t i = 0; i < gpus.size(); ++i) gpus[i] = describe_gpu(static_cast<int>(i));
  return gpus;
}

std::unique_ptr<OpenGpu> open_gpu(int index) {
  const int count = count_gpus();
  if (index < 0 || index >= count) {
    throw InputError(fmt::format("there is no GPU {}: this machine has {}", index, count));
  }
  return make_cuda_gpu(describe_gpu(index));
}

CudaVersions cuda_versions() {
  int major = 0;
  int minor = 0;
  nvrtcVersion(&major, &minor);
  return {.driver = version_text(driver_version()),
          .runtime = version_text(CUDART_VERSION),
          .nvrtc = fmt::format("{}.{}", major, minor)};
}

}  // namespace sabre
