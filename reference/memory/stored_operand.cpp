#include "sabre/reference/memory/stored_operand.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "sabre/reference/memory/describe.h"

namespace sabre::reference {
namespace {

/// A pointer cannot reach half a byte, so such batches are moved apart.
Matrix placed(Matrix matrix, ProblemKind kind) {
  if (is_pointer_array(kind) && bits(matrix.format.element) == 4 && matrix.batch_stride % 2 != 0) {
    Matrix one = matrix;
    one.batches = 1;
    matrix.batch_stride = saturating_multiply(one.bytes(), 2);
  }
  return matrix;
}

/// From one copy to the next. It keeps each of them aligned as the buffer is.
int64_t pitch(const Matrix& matrix) {
  return saturating_multiply(matrix.bytes() / guard_bytes + 2, guard_bytes);
}

int64_t guarded_bytes(const Matrix& matrix, int copies) {
  return saturating_add(guard_bytes, saturating_multiply(pitch(matrix), copies));
}

int64_t table_entries(const Matrix& matrix, ProblemKind kind) {
  return is_pointer_array(kind) ? matrix.batches * matrix.planes : 0;
}

}  // namespace

int64_t StoredOperand::bytes_needed(const Matrix& matrix, ProblemKind kind, int copies) {
  if (matrix.format.element == NumericType::none) return 0;
  const int64_t table_bytes = table_entries(matrix, kind) * static_cast<int64_t>(sizeof(void*));
  return saturating_add(guarded_bytes(placed(matrix, kind), copies),
                        saturating_multiply(table_bytes, copies));
}

StoredOperand::StoredOperand(Device& device, const Matrix& matrix, ProblemKind kind, int copies,
                             uint64_t seed)
    : device_(&device), matrix_(placed(matrix, kind)), kind_(kind), copies_(copies) {
  if (matrix.format.element == NumericType::none) return;
  memory_ = device.allocate(bytes_needed(matrix, kind, copies));
  if (is_pointer_array(kind)) upload_tables(seed);
}

void* StoredOperand::argument(int copy) const {
  if (is_void()) return nullptr;
  return is_pointer_array(kind_) ? static_cast<void*>(table(copy)) : data(copy);
}

std::byte* StoredOperand::data(int copy) const {
  return memory_.get() + guard_bytes + copy * pitch(matrix_);
}

View StoredOperand::memory_view() const { return make_view(matrix_, data()); }

View StoredOperand::view() const {
  View view = memory_view();
  if (!is_pointer_array(kind_)) return view;
  view.table = table(0);
  view.batch_step = 0;
  if (is_planar(kind_)) {
    view.table_part_step = matrix_.batches;
    view.part_step = 0;
  }
  return view;
}

void StoredOperand::poison(uint8_t pattern) const {
  device_->set_bytes(memory_.get(), pattern, guarded_bytes(matrix_, copies_));
}

bool StoredOperand::has_padding() const {
  const int64_t elements = matrix_.rows * matrix_.columns * matrix_.batches * matrix_.planes;
  return elements * bits(matrix_.format.element) < 8 * data_bytes();
}

FindStrays StoredOperand::find_strays(uint8_t pattern) const {
  return {.origin = reinterpret_cast<const uint8_t*>(data()),
          .begin = -guard_bytes,
          .end = pitch(matrix_),
          .skipped = has_padding() ? 0 : data_bytes(),
          .poison = pattern};
}

Checksum StoredOperand::checksum() const {
  return {reinterpret_cast<const uint64_t*>(memory_.get()),
          bytes_needed(matrix_, kind_, copies_) / 8};
}

void** StoredOperand::table(int copy) const {
  void** first = reinterpret_cast<void**>(memory_.get() + guarded_bytes(matrix_, copies_));
  return first + copy * table_entries(matrix_, kind_);
}

void StoredOperand::upload_tables(uint64_t seed) const {
  std::mt19937_64 random(seed);
  std::vector<int64_t> order(matrix_.batches);
  std::iota(order.begin(), order.end(), 0);
  std::vector<int64_t> offsets;
  for (int plane = 0; plane < matrix_.planes; ++plane) {
    std::shuffle(order.begin(), order.end(), random);
    for (const int64_t batch : order) {
      const int64_t elements = batch * matrix_.batch_stride + plane * matrix_.imag_stride;
      offsets.push_back(elements * bits(matrix_.format.element) / 8);
    }
  }

  std::vector<void*> entries;
  for (int copy = 0; copy < copies_; ++copy) {
    std::byte* start = data(copy);
    for (const int64_t offset : offsets) entries.push_back(start + offset);
  }
  device_->upload(table(0), entries.data(), entries.size() * sizeof(void*));
}

}  // namespace sabre::reference
