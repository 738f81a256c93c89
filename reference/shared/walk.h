// All work on elements is a job: a struct with `extent()` and `visit(point, tally)`. The host and
// the GPU each have one loop that visits every point of any job.
#pragma once

#include <cstdint>

namespace sabre::reference {

/// Of an operand in the order of its memory. A part is the real or the imaginary one.
struct Extent {
  int64_t length = 0;
  int64_t lines = 1;
  int64_t batches = 1;
  int parts = 1;

  /// A sheet is one part of one batch.
  int64_t sheets() const { return batches * parts; }
};

struct Point {
  int64_t along = 0;
  int64_t line = 0;
  int64_t batch = 0;
  int part = 0;
};

inline Point start_of_line(const Extent& extent, int64_t sheet, int64_t line) {
  if (extent.parts == 1) return {0, line, sheet, 0};
  return {0, line, sheet >> 1, static_cast<int>(sheet & 1)};
}

/// What a job found. Each job fills the members that it has a use for.
struct Tally {
  int64_t wrong = 0;
  int64_t first_wrong = 0;  ///< The lowest index of a wrong element, whose values follow.
  double found = 0;
  double expected = 0;
  int64_t nonzero = 0;
  double reference_squares = 0;
  double error_squares = 0;
  double excess_squares = 0;
  uint64_t checksum = 0;

  void add_wrong(int64_t count, int64_t index, double found_there, double expected_there) {
    if (wrong == 0 || index < first_wrong) {
      first_wrong = index;
      found = found_there;
      expected = expected_there;
    }
    wrong += count;
  }

  void merge(const Tally& other) {
    if (other.wrong > 0) add_wrong(other.wrong, other.first_wrong, other.found, other.expected);
    nonzero += other.nonzero;
    reference_squares += other.reference_squares;
    error_squares += other.error_squares;
    excess_squares += other.excess_squares;
    checksum += other.checksum;
  }
};

/// Adds up the tallies of a job's blocks.
struct MergeTallies {
  static constexpr const char* entry = "merge_tallies";
  const Tally* tallies = nullptr;
  int64_t count = 0;

  Extent extent() const { return {count}; }
  void visit(const Point& point, Tally& tally) const { tally.merge(tallies[point.along]); }
};

constexpr int block_bits = 8;
constexpr int block_threads = 1 << block_bits;

/// Counts along a line, across lines and across sheets.
struct Triple {
  unsigned along = 1;
  unsigned lines = 1;
  unsigned sheets = 1;
};

/// How GPU threads share an extent. A block's sides are powers of two, so that short lines and
/// tiny matrices still fill it, and no thread divides.
struct Walk {
  int along_bits = 0;
  int line_bits = 0;
  Triple grid;

  template <class Job>
  void visit(const Job& job, Triple block, int thread, Tally& tally) const {
    const Extent extent = job.extent();
    const int sheet_bits = block_bits - along_bits - line_bits;
    const auto scaled = [](unsigned count, int bits) { return int64_t{count} << bits; };
    const auto own = [&](int skipped, int bits) { return (thread >> skipped) & ((1 << bits) - 1); };

    for (int64_t sheet = scaled(block.sheets, sheet_bits) + own(along_bits + line_bits, sheet_bits);
         sheet < extent.sheets(); sheet += scaled(grid.sheets, sheet_bits)) {
      for (int64_t line = scaled(block.lines, line_bits) + own(along_bits, line_bits);
           line < extent.lines; line += scaled(grid.lines, line_bits)) {
        Point point = start_of_line(extent, sheet, line);
        for (point.along = scaled(block.along, along_bits) + own(0, along_bits);
             point.along < extent.length; point.along += scaled(grid.along, along_bits)) {
          job.visit(point, tally);
        }
      }
    }
  }
};

/// The parameter of a job's GPU entry point.
template <class Job>
struct JobLaunch {
  Job job;
  Walk walk;
  Tally* tallies = nullptr;  ///< One for each block; null when nothing is tallied.
};

}  // namespace sabre::reference
