// Compiles kernels. It needs the CUDA Toolkit, but neither a GPU nor a driver.
#pragma once

#include <string>
#include <vector>

#include "sabre/core/kernel_source.h"

namespace sabre {

struct Compilation {
  std::string cubin;
  std::string log;  ///< The compiler's warnings, then ptxas's account of registers and spills.
};

/// False in a build without the CUDA Toolkit.
bool has_nvrtc();

/// Throws DeviceError, with the compiler's log, when the source does not compile.
Compilation compile_with_nvrtc(const KernelSource& source, int compute_capability);

/// All that decides a cubin besides its sources: the compiler's build, options and own headers.
std::string nvrtc_identity(int compute_capability);

/// The lines of a log that report a register spill or a C75xx notice. Both compile, and both
/// make a kernel much slower than it was written to be.
std::vector<std::string> performance_faults(const std::string& log);

}  // namespace sabre
