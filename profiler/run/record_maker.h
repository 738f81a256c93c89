#pragma once

#include "sabre/profiler/measure/bench.h"
#include "sabre/profiler/report/columns.h"
#include "sabre/profiler/report/record.h"
#include "sabre/profiler/sweep/sweep.h"

namespace sabre {

/// Makes the rows of one point.
class RecordMaker {
 public:
  RecordMaker(const Operation& operation, const Columns& columns, const SweepPoint& point)
      : operation_(operation), columns_(columns), point_(point) {}

  /// A vendor's row, like that of a search that was lost, has no tile.
  Record make(const Problem& problem, const Contender& contender,
              Measurement measurement = {}) const;
  /// The row of a search's winner, which must have one.
  Record make_winner(const Problem& problem, const Search& search) const;
  /// The row of a search that ended without showing which of its kernels was at fault.
  Record make_lost_search(const Problem& problem, const Contender& any) const;

 private:
  NamedValue show(size_t argument, const Problem& problem, const Contender& contender) const;
  void clear_tile(Record& record) const;

  const Operation& operation_;
  const Columns& columns_;
  const SweepPoint& point_;
};

}  // namespace sabre
