// The jobs before and after the reference product.
#pragma once

#include <cstdint>

#include "sabre/reference/shared/packed.h"
#include "sabre/reference/shared/view.h"

namespace sabre::reference {

struct Widen {
  static constexpr const char* entry = "widen";
  View from;
  Packed to;

  Extent extent() const { return from.extent; }
  void visit(const Point& point, Tally& /*tally*/) const {
    const Cell cell = from.cell(point);
    if (!from.holds(cell)) return;
    to.data[to.index(cell.row, cell.column, point.batch, point.part)] = from.load(point);
  }
};

struct Complex {
  double real = 0;
  double imag = 0;

  Complex operator+(const Complex& other) const { return {real + other.real, imag + other.imag}; }
  Complex operator*(const Complex& other) const {
    return {real * other.real - imag * other.imag, real * other.imag + imag * other.real};
  }
};

/// Turns each sum into alpha * sum + beta * C, within D's range but not rounded to its type.
struct ApplyScalars {
  static constexpr const char* entry = "apply_scalars";
  Packed sums;
  View c;  ///< It has D's layout, and is not read when beta is 0.
  View d;  ///< Only its shape and type are used.
  Complex alpha;
  Complex beta;
  bool integer_sums = false;

  /// One visit takes both parts.
  Extent extent() const { return {d.extent.length, d.extent.lines, d.extent.batches}; }

  void visit(const Point& point, Tally& /*tally*/) const {
    const Cell cell = d.cell(point);
    if (!d.holds(cell)) return;
    double* sum = sums.data + sums.index(cell.row, cell.column, point.batch);
    const bool complex = d.extent.parts == 2;
    const Complex source = load_c(point, complex);
    if (integer_sums) {
      *sum = scale_integer(wrap(*sum), source.real);
      return;
    }
    const Complex result =
        alpha * Complex{*sum, complex ? sum[sums.part_size()] : 0} + beta * source;
    *sum = d.codec.clamp(result.real);
    if (complex) sum[sums.part_size()] = d.codec.clamp(result.imag);
  }

 private:
  /// A whole number modulo 2^32.
  static uint32_t wrap(double value) { return static_cast<uint32_t>(static_cast<int64_t>(value)); }

  Complex load_c(const Point& point, bool complex) const {
    if (beta.real == 0 && beta.imag == 0) return {};
    return {c.load(point), complex ? c.load({point.along, point.line, point.batch, 1}) : 0};
  }

  double scale_integer(uint32_t sum, double source) const {
    if (d.codec.bits == 32) {
      return static_cast<int32_t>(wrap(alpha.real) * sum + wrap(beta.real) * wrap(source));
    }
    return d.codec.clamp(alpha.real * static_cast<int32_t>(sum) + beta.real * source);
  }
};

}  // namespace sabre::reference
