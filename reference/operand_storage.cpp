#include "sabre/reference/operand_storage.h"

#include <array>

#include "sabre/reference/jobs.h"
#include "sabre/reference/memory/describe.h"
#include "sabre/reference/memory/stored_operand.h"

namespace sabre {
namespace {

using reference::StoredOperand;

std::array<Matrix, 4> used_matrices(const Problem& problem) {
  std::array<Matrix, 4> matrices = problem.matrices();
  if (problem.beta == 0.0) matrices[2].format.element = NumericType::none;
  return matrices;
}

void fill_on_host(Device& device, const StoredOperand& operand,
                  reference::Fill<reference::DistributedData> fill) {
  std::vector<uint64_t> words(operand.data_bytes() / 8 + 1);
  fill.view.base = words.data();
  reference::run_on_host(fill);
  device.upload(operand.data(), words.data(), operand.data_bytes());
}

}  // namespace

int64_t OperandStorage::bytes_needed(const Problem& problem, int copies) {
  int64_t total = 0;
  for (const Matrix& matrix : used_matrices(problem)) {
    total =
        saturating_add(total, StoredOperand::bytes_needed(matrix, problem.signature.kind, copies));
  }
  return total;
}

OperandStorage::OperandStorage(Workbench& workbench, const Problem& problem, int copies)
    : workbench_(workbench), copies_(copies) {
  for (const Matrix& matrix : used_matrices(problem)) {
    stored_.emplace_back(workbench.device(), matrix, problem.signature.kind, copies,
                         stored_.size());
  }
}

OperandStorage::~OperandStorage() = default;

void OperandStorage::fill(const Distribution& distribution, uint64_t seed, bool on_host) {
  Device& device = workbench_.device();
  for (size_t input = 0; input < 3; ++input) {
    const StoredOperand& operand = stored_[input];
    if (operand.is_void()) continue;
    const reference::Fill<reference::DistributedData> fill{
        operand.memory_view(), reference::make_data(distribution, input, seed)};
    if (on_host) {
      fill_on_host(device, operand, fill);
    } else {
      reference::run(workbench_, fill);
    }
    for (int copy = 1; copy < copies_; ++copy) {
      device.copy(operand.data(copy), operand.data(), operand.data_bytes());
    }
  }
}

void OperandStorage::reserve_workspace(size_t bytes) {
  if (bytes <= workspace_bytes_) return;
  workspace_.reset();
  workspace_bytes_ = 0;
  workspace_ = workbench_.device().allocate(bytes);
  workspace_bytes_ = bytes;
}

Operands OperandStorage::operands(int copy) const {
  return {stored_[0].argument(copy), stored_[1].argument(copy), stored_[2].argument(copy),
          stored_[3].argument(copy), workspace_.get()};
}

}  // namespace sabre
