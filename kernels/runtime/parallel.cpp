#include "sabre/runtime/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace sabre {

void run_in_parallel(size_t count, const std::function<void(size_t)>& job) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < count; i = next++) {
      try {
        job(i);
      } catch (...) {
        errors[i] = std::current_exception();
      }
    }
  };
  if (count > 1) {
    const size_t cores = std::max(1U, std::thread::hardware_concurrency());
    std::vector<std::jthread> threads(std::min(count, cores));
    for (std::jthread& thread : threads) thread = std::jthread(work);
  } else {
    work();
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace sabre
