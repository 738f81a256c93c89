#include "sabre/runtime/cuda/power_limit.h"

#include <array>

#include <dlfcn.h>

#include "sabre/runtime/cuda/calls.h"

namespace sabre {
namespace {

/// Calls a function of NVML, which comes with the driver and so cannot be linked.
template <class... Arguments>
bool call_nvml(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

}  // namespace

std::optional<double> power_limit_of(int gpu_index) {
  // NVML numbers the GPUs in its own way, so the bus address names this one.
  std::array<char, 32> address{};
  check(cudaDeviceGetPCIBusId(address.data(), address.size(), gpu_index), "query the GPU");
  if (!call_nvml("nvmlInit_v2")) return {};
  void* gpu = nullptr;
  unsigned milliwatts = 0;
  const bool known = call_nvml("nvmlDeviceGetHandleByPciBusId_v2", address.data(), &gpu) &&
                     call_nvml("nvmlDeviceGetEnforcedPowerLimit", gpu, &milliwatts);
  call_nvml("nvmlShutdown");
  return known ? std::optional(milliwatts / 1e3) : std::nullopt;
}

}  // namespace sabre
