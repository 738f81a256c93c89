#include "sabre/reference/memory/wide_operand.h"

#include "sabre/core/matrix.h"
#include "sabre/reference/jobs.h"
#include "sabre/reference/shared/expectation.h"

namespace sabre::reference {

int64_t WideOperand::bytes_needed(const View& shape) {
  return saturating_multiply(shape.rows * shape.columns,
                             shape.extent.sheets() * static_cast<int64_t>(sizeof(double)));
}

WideOperand::WideOperand(Device& device, const View& shape)
    : memory(device.allocate(bytes_needed(shape))),
      packed{reinterpret_cast<double*>(memory.get()), shape.rows, shape.columns,
             shape.extent.batches, shape.column_major && !shape.is_tensor} {}

WideOperand widen(Workbench& workbench, const View& view) {
  WideOperand wide(workbench.device(), view);
  run(workbench, Widen{view, wide.packed});
  return wide;
}

}  // namespace sabre::reference
