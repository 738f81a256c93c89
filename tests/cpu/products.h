// Runs a kernel on operands written out in a test.
#pragma once

#include <cstddef>
#include <vector>

#include "sabre/core/kernel.h"
#include "sabre/cpu/cpu_device.h"

namespace sabre {

/// A, B and C column-major, and D like C.
inline Signature plain_signature(NumericType input, NumericType accumulator, NumericType output) {
  return {.a = {input}, .b = {input}, .c = {output}, .d = {output}, .accumulator = accumulator};
}

inline void run_kernel(const Kernel& kernel, const Problem& problem, Operands operands,
                       Device& device) {
  const std::unique_ptr<Plan> plan = kernel.prepare(problem, {}, device);
  const Buffer workspace = device.allocate(plan->workspace_bytes());
  device.set_bytes(workspace.get(), 0xff, plan->workspace_bytes());
  operands.workspace = workspace.get();
  plan->run(operands, device.stream());
}

/// The memory of D after a run, which starts as zeros.
template <class Output, class Input>
std::vector<Output> product(const Kernel& kernel, const Problem& problem,
                            const std::vector<Input>& a, const std::vector<Input>& b,
                            const std::vector<Output>& c = {}) {
  CpuDevice device;
  std::vector<Output> d(problem.d().bytes() / sizeof(Output));
  run_kernel(kernel, problem, {a.data(), b.data(), c.data(), d.data()}, device);
  return d;
}

}  // namespace sabre
