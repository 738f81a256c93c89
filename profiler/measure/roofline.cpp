#include "sabre/profiler/measure/roofline.h"

#include <algorithm>
#include <array>

namespace sabre {
namespace {

/// Dense operations of one multiprocessor in one cycle; a multiply-add is two.
struct Rates {
  int compute_capability;
  double tensor_16_bit;  ///< Doubles with each halving of the width.
  double f32;
  double f64;
};

constexpr std::array<Rates, 6> known_rates = {{
    {80, 2048, 128, 128},
    {86, 1024, 256, 4},
    {89, 1024, 256, 4},
    {90, 4096, 256, 256},
    {100, 8192, 256, 128},
    {120, 1024, 256, 4},
}};

double operations_per_cycle(const Rates& rates, const GemmSignature& signature) {
  const NumericType input = traits(signature.a.element).part;
  if (input == NumericType::f64) return rates.f64;
  if (input == NumericType::f32 && signature.math != MathMode::tf32) return rates.f32;
  return rates.tensor_16_bit * 16 / bits(input);
}

double operations(const GemmProblem& problem) {
  const auto [m, n, k] = problem.size();
  double count = is_complex(problem.signature) ? 8 : 2;
  for (const int64_t extent : {m, n, k, problem.batch_count}) count *= static_cast<double>(extent);
  return count;
}

int64_t touched_bytes(const Matrix& matrix) {
  const int64_t batches = matrix.batch_stride == 0 ? 1 : matrix.batches;
  int64_t total_bits = int64_t{matrix.planes} * bits(matrix.format.element);
  for (const int64_t extent : {matrix.rows, matrix.columns, batches}) {
    total_bits = saturating_multiply(total_bits, extent);
  }
  return std::min(total_bits / 8, matrix.bytes());
}

}  // namespace

int64_t touched_bytes(const GemmProblem& problem) {
  const auto [a, b, c, d] = problem.matrices();
  int64_t total = problem.beta == 0.0 ? 0 : touched_bytes(c);
  for (const Matrix& matrix : {a, b, d}) total = saturating_add(total, touched_bytes(matrix));
  return std::max<int64_t>(total, 1);
}

std::optional<double> roofline_ms(const GemmProblem& problem, const GpuInfo& gpu) {
  for (const Rates& rates : known_rates) {
    if (rates.compute_capability != gpu.target.compute_capability) continue;
    const double per_second = operations_per_cycle(rates, problem.signature) * gpu.target.sm_count *
                              gpu.max_clock_mhz * 1e6;
    const auto bytes = static_cast<double>(touched_bytes(problem));
    return 1e3 * std::max(operations(problem) / per_second, bytes / gpu.memory_bytes_per_second);
  }
  return {};
}

}  // namespace sabre
