// A GEMM that is as plain as can be, with faults that can be planted in it. It works on host
// copies of the operands, so it runs on any device, and it addresses them as the kernels do.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <vector>

#include "sabre/core/kernel.h"
#include "sabre/reference/memory/describe.h"

namespace sabre::support {

enum class Fault : uint8_t {
  no_fault,
  no_writes,
  lost_last_k,
  lost_middle_k,
  lost_term_in_one_element,
  wrong_last_element,
  nan_in_one_element,
  last_batch_left_out,
  beta_ignored,
  c_read_when_beta_is_zero,
  conjugate_missed,
  inputs_rounded_to_tf32,
  sum_rounded_to_f16,
  rounded_twice,
  table_taken_as_strided,
  write_past_the_end,
  write_before_the_start,
  write_in_padding,
  write_past_the_workspace,
  input_modified,
  workspace_taken_as_zero,
  wrong_when_run_again,
};

/// One plane of one batch of an operand, copied to the host.
class HostPlane {
 public:
  HostPlane(Device& device, Matrix matrix, std::byte* start, int64_t first)
      : device_(device), start_(start), first_(first), matrix_(matrix) {
    matrix.batches = matrix.planes = 1;
    const int64_t end_bits = (first + matrix.span()) * bits(matrix.format.element);
    bytes_.resize(ceil_div<int64_t>(end_bits, 8));
    device.download(bytes_.data(), start, bytes_.size());
  }

  double get(int64_t row, int64_t column, int part) const {
    const int64_t bit = first_bit(row, column, part);
    uint64_t code = 0;
    std::memcpy(&code, &bytes_[bit / 8], ceil_div(codec_.bits, 8));
    return codec_.decode(code >> bit % 8 & codec_.mask());
  }

  void set(int64_t row, int64_t column, int part, double value) {
    const int64_t bit = first_bit(row, column, part);
    uint64_t code = std::isnan(value) ? codec_.mask() : codec_.encode(codec_.round(value));
    if (codec_.bits == 4) code = code << bit % 8 | (bytes_[bit / 8] & 0xf0 >> bit % 8);
    std::memcpy(&bytes_[bit / 8], &code, ceil_div(codec_.bits, 8));
  }

  void write_back() { device_.upload(start_, bytes_.data(), bytes_.size()); }

 private:
  int64_t offset(int64_t row, int64_t column) const {
    switch (matrix_.format.layout) {
      case Layout::column: return offset_of<Layout::column>(row, column, matrix_.ld);
      case Layout::row: return offset_of<Layout::row>(row, column, matrix_.ld);
      case Layout::nk32: return offset_of<Layout::nk32>(row, column, matrix_.ld);
      case Layout::nk64: return offset_of<Layout::nk64>(row, column, matrix_.ld);
      case Layout::tk32: return offset_of<Layout::tk32>(row, column, matrix_.ld);
      default: return offset_of<Layout::tk64>(row, column, matrix_.ld);
    }
  }

  int64_t first_bit(int64_t row, int64_t column, int part) const {
    return (first_ + offset(row, column)) * bits(matrix_.format.element) +
           int64_t{part} * codec_.bits;
  }

  Device& device_;
  std::byte* start_;
  int64_t first_;  ///< 1 when the plane starts in the high half of a byte.
  Matrix matrix_;
  reference::Codec codec_ = reference::make_codec(matrix_.format.element);
  std::vector<uint8_t> bytes_;
};

class PlainPlan final : public Plan {
 public:
  PlainPlan(Device& device, const Problem& problem, Fault fault = Fault::no_fault)
      : device_(device), problem_(problem), fault_(fault) {}

  size_t workspace_bytes() const override { return 100; }

  void run(const Operands& operands, Stream /*stream*/) const override {
    if (fault_ == Fault::no_writes || is_put_off_by_workspace(operands.workspace)) return;
    const int64_t batches = problem_.batch_count - (fault_ == Fault::last_batch_left_out ? 1 : 0);
    for (int64_t batch = 0; batch < batches; ++batch) run_batch(operands, batch);
    if (const void* target = stray_target(operands)) {
      device_.set_bytes(const_cast<void*>(target), 0x12, 1);
    }
  }

 private:
  using Values = std::vector<Scalar>;  ///< Row by row.

  HostPlane plane(const void* operand, const Matrix& matrix, int64_t batch, int part) const {
    auto* start = static_cast<std::byte*>(const_cast<void*>(operand));
    const int64_t elements = batch * matrix.batch_stride + part * matrix.imag_stride;
    if (is_pointer_array(problem_.signature.kind)) {
      std::vector<std::byte*> table(matrix.batches * matrix.planes);
      device_.download(table.data(), operand, table.size() * sizeof(void*));
      if (fault_ != Fault::table_taken_as_strided) {
        return {device_, matrix, table[part * matrix.batches + batch], 0};
      }
      start = *std::min_element(table.begin(), table.end());
    }
    const int64_t bit = elements * bits(matrix.format.element);
    return {device_, matrix, start + bit / 8, bit % 8 / 4};
  }

  Values read(const void* operand, const Matrix& matrix, int64_t batch) const {
    Values values(matrix.rows * matrix.columns);
    const bool conjugate = matrix.format.conjugate && fault_ != Fault::conjugate_missed;
    for (int part = 0; part < (is_complex(problem_.signature) ? 2 : 1); ++part) {
      const HostPlane from = plane(operand, matrix, batch, part % matrix.planes);
      const Scalar axis = part == 0 ? 1 : Scalar(0, conjugate ? -1 : 1);
      for (int64_t i = 0; i < std::ssize(values); ++i) {
        double value = from.get(i / matrix.columns, i % matrix.columns, part / matrix.planes);
        if (fault_ == Fault::inputs_rounded_to_tf32) value = tf32_.round(value);
        values[i] += axis * value;
      }
    }
    return values;
  }

  void write(void* operand, const Values& values, int64_t batch) const {
    const Matrix d = problem_.d();
    for (int part = 0; part < (is_complex(problem_.signature) ? 2 : 1); ++part) {
      HostPlane to = plane(operand, d, batch, part % d.planes);
      for (int64_t i = 0; i < std::ssize(values); ++i) {
        to.set(i / d.columns, i % d.columns, part / d.planes,
               part == 0 ? values[i].real() : values[i].imag());
      }
      to.write_back();
    }
  }

  Scalar sum(const Values& a, const Values& b, GemmCoord size, int64_t element) const {
    int64_t lost = -1;
    if (fault_ == Fault::lost_last_k) lost = size.k - 1;
    if (fault_ == Fault::lost_middle_k) lost = size.k / 2;
    if (fault_ == Fault::lost_term_in_one_element && element == 0) lost = size.k / 3;
    const Scalar* row = &a[element / size.n * size.k];
    const Scalar* column = &b[element % size.n];
    Scalar total;
    double of_real_parts = 0;
    for (int64_t k = 0; k < size.k; ++k) {
      if (k == lost) continue;
      total += row[k] * column[k * size.n];
      of_real_parts += row[k].real() * column[k * size.n].real();
    }
    if (fault_ == Fault::rounded_twice) total += f16_.round(of_real_parts) - of_real_parts;
    return fault_ == Fault::sum_rounded_to_f16 ? f16_.round(total.real()) : total;
  }

  void run_batch(const Operands& operands, int64_t batch) const {
    const GemmCoord size = problem_.size();
    const Values a = read(operands.a, problem_.a(), batch);
    const Values b = read(operands.b, problem_.b(), batch);
    const bool reads_c = (problem_.beta != 0.0 && fault_ != Fault::beta_ignored) ||
                         fault_ == Fault::c_read_when_beta_is_zero;
    Values d = reads_c ? read(operands.c, problem_.c(), batch) : Values(size.m * size.n);
    const bool wraps = problem_.signature.d.element == NumericType::s32;
    for (int64_t i = 0; i < std::ssize(d); ++i) {
      d[i] = problem_.alpha * sum(a, b, size, i) + problem_.beta * d[i];
      if (wraps) d[i] = static_cast<int32_t>(static_cast<int64_t>(d[i].real()));
    }
    if (batch == problem_.batch_count - 1) {
      if (fault_ == Fault::wrong_last_element) d.back() += 1;
      if (fault_ == Fault::nan_in_one_element) d[d.size() / 2] = NAN;
    }
    write(operands.d, d, batch);
  }

  bool is_put_off_by_workspace(void* workspace) const {
    constexpr uint8_t done = 1;
    uint8_t flag = 0;
    device_.download(&flag, workspace, 1);
    device_.set_bytes(workspace, done, workspace_bytes());
    return (fault_ == Fault::workspace_taken_as_zero && flag != 0) ||
           (fault_ == Fault::wrong_when_run_again && flag == done);
  }

  const void* stray_target(const Operands& operands) const {
    const Matrix d = problem_.d();
    const auto* start = static_cast<const std::byte*>(operands.d);
    switch (fault_) {
      case Fault::write_past_the_end: return start + d.bytes();
      case Fault::write_before_the_start: return start - 1;
      case Fault::write_in_padding: return start + d.line_length() * bits(d.format.element) / 8;
      case Fault::write_past_the_workspace:
        return static_cast<const std::byte*>(operands.workspace) + workspace_bytes();
      case Fault::input_modified: return static_cast<const std::byte*>(operands.b) + 1;
      default: return nullptr;
    }
  }

  Device& device_;
  Problem problem_;
  Fault fault_;
  reference::Codec tf32_ = reference::make_codec(NumericType::tf32);
  reference::Codec f16_ = reference::make_codec(NumericType::f16);
};

}  // namespace sabre::support
