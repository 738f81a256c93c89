// The jobs that write operands.
#pragma once

#include <cstdint>

#include "sabre/reference/shared/distribution_kind.h"
#include "sabre/reference/shared/random.h"
#include "sabre/reference/shared/view.h"

namespace sabre::reference {

/// A Distribution, for one operand. A value depends on its position in memory alone, so inputs
/// whose batches or planes overlap are still well defined.
struct DistributedData {
  static constexpr const char* entry = "fill_distributed";
  DistributionKind kind = DistributionKind::full_range;
  double offset = 0;  ///< With `factor`, maps the kind's standard form onto the one asked for.
  double factor = 1;
  double grain = 0;  ///< Unless it is 0, random values are rounded to multiples of it.
  double nonzero_share = 1;
  uint64_t stream = 0;

  double value(const View& view, const Point& point) const {
    const int64_t position = view.position(point);
    const bool complex_element = view.along_step == 2;
    if (kind == DistributionKind::identity) {
      const Cell cell = view.cell(point);
      return cell.row == cell.column && point.part == 0 ? 1 : 0;
    }
    if (kind == DistributionKind::sequential) {
      if (complex_element && point.part == 1) return 0;
      return fused(static_cast<double>(complex_element ? position / 2 : position), factor, offset);
    }
    const uint64_t bits = random_bits(stream, position);
    if (nonzero_share < 1 && unit_interval(scramble(bits)) >= nonzero_share) return 0;
    return grain == 0 ? draw(view.codec, bits) : to_grain(draw(view.codec, bits));
  }

 private:
  double draw(const Codec& codec, uint64_t bits) const {
    if (kind == DistributionKind::gaussian) return fused(bell_curve(bits), factor, offset);
    if (kind == DistributionKind::uniform) return fused(unit_interval(bits), factor, offset);
    return codec.integer ? codec.decode(bits & codec.mask()) : 2 * unit_interval(bits) - 1;
  }

  /// Halves go away from zero.
  double to_grain(double value) const {
    const double grains = magnitude(value) / grain;
    if (grains >= 0x1p52) return value;
    const double rounded = static_cast<double>(static_cast<int64_t>(2 * grains + 1) >> 1) * grain;
    return value < 0 ? -rounded : rounded;
  }
};

/// 1 or 2, with a random sign if the type has one.
inline int small_integer(const Codec& codec, uint64_t bits) {
  const int size = 1 + static_cast<int>(bits & 1);
  return codec.lowest < 0 && (bits & 2) != 0 ? -size : size;
}

/// A or B of a GEMM's exact pass: small multiples of a unit, arranged to keep sums small.
struct ExactData {
  static constexpr const char* entry = "fill_exact";
  bool is_a = true;
  double unit = 1;
  uint64_t stream = 0;

  /// Each k from here on repeats the term at `mirror - k`. One operand negates it, so the pair
  /// cancels, and a kernel that loses either is off by the whole term.
  int64_t first_repeat = 0;
  int64_t mirror = 0;
  bool negates_repeats = false;

  /// Row i of A, or column j of B, keeps the k whose `k / skip % period` is its own remainder.
  uint32_t skip = 1;
  uint32_t period = 1;
  /// Of those, a round keeps the k whose `k / round_skip % rounds` is its number.
  uint32_t round_skip = 1;
  uint32_t rounds = 1;
  uint32_t round = 0;

  double value(const View& view, const Point& point) const {
    const Cell cell = view.cell(point);
    const int64_t outer = is_a ? cell.row : cell.column;
    const int64_t own_k = is_a ? cell.column : cell.row;
    const bool repeat = own_k >= first_repeat;
    const int64_t k = repeat ? mirror - own_k : own_k;
    if (!keeps(static_cast<uint32_t>(k), static_cast<uint32_t>(outer))) return 0;

    const int64_t sheet = 2 * point.batch + point.part;
    const int64_t index = is_a ? outer * view.columns + k : outer * view.rows + k;
    const uint64_t bits = random_bits(stream, sheet * view.rows * view.columns + index);
    return (repeat && negates_repeats ? -unit : unit) * small_integer(view.codec, bits);
  }

 private:
  bool keeps(uint32_t k, uint32_t outer) const {
    return (period == 1 || k / skip % period == outer % period) &&
           (rounds == 1 || k / round_skip % rounds == round);
  }
};

/// A or B of a convolution's exact pass: small multiples of a unit, of which a share is kept. Each
/// pixel is dealt at random to one round, and there to one channel, its owner, in every `period`.
struct ExactTensorData {
  static constexpr const char* entry = "fill_exact_tensor";
  double unit = 1;
  uint64_t stream = 0;

  uint64_t deal = 0;  ///< The stream that deals, which is the same in every round.
  int64_t period = 1;
  int64_t rounds = 1;
  int64_t round = 0;
  /// Unless it is 0, the owners are filters of so many rows, and a filter's elements are dealt.
  int64_t rows_per_owner = 0;

  double value(const View& view, const Point& point) const {
    if (period * rounds > 1 && !keeps(view, point)) return 0;
    return unit * small_integer(view.codec, random_bits(stream, view.position(point)));
  }

 private:
  bool keeps(const View& view, const Point& point) const {
    const Cell cell = view.cell(point);
    const int64_t row = point.batch * view.rows + cell.row;
    if (rows_per_owner == 0) return is_dealt(row, cell.column);
    return is_dealt(row % rows_per_owner * view.columns + cell.column, row / rows_per_owner);
  }

  bool is_dealt(int64_t item, int64_t owner) const {
    const auto draw = static_cast<int64_t>(random_bits(deal, item) >> 1);
    return draw % (period * rounds) == round * period + owner % period;
  }
};

template <class Data>
struct Fill {
  static constexpr const char* entry = Data::entry;
  View view;
  Data data;

  Extent extent() const { return view.extent; }
  void visit(const Point& point, Tally& /*tally*/) const {
    if (view.holds(view.cell(point))) view.store(point, data.value(view, point));
  }
};

/// Puts the poison back in each element, so that any other byte that differs is a stray write.
struct Erase {
  static constexpr const char* entry = "erase";
  View view;
  uint8_t poison = 0;  ///< Its two halves must be equal.

  Extent extent() const { return view.extent; }
  void visit(const Point& point, Tally& /*tally*/) const {
    const uint64_t code = (poison * uint64_t{0x0101010101010101}) & view.codec.mask();
    if (view.holds(view.cell(point))) view.store_code(point, code);
  }
};

}  // namespace sabre::reference
