#pragma once

#include <cstddef>
#include <functional>

namespace sabre {

/// Runs job(0) to job(count - 1) on all the cores that this process may use. If some throw, the
/// rest still run, and the error of the first is thrown.
void run_in_parallel(size_t count, const std::function<void(size_t)>& job);

}  // namespace sabre
