#pragma once

#include <string>
#include <vector>

#include "sabre/profiler/arguments/options.h"
#include "sabre/profiler/report/record.h"
#include "sabre/profiler/sweep/sweep.h"

namespace sabre {

/// The columns of one sweep's rows.
class Columns {
 public:
  /// Throws InputError if a tag has the name of another column.
  Columns(const Sweep& sweep, const Options& options);

  /// The positions in the argument table of the arguments that a record holds: those with a
  /// column, and any other knobs that a search may set.
  const std::vector<size_t>& arguments() const { return arguments_; }
  /// The label, if the sweep has labels, then the tags.
  std::vector<Tag> leading(const Record& record) const;

  /// Lines of CSV, with their line ends.
  std::string header() const;
  std::string line(const Record& record) const;

 private:
  bool has_column(size_t argument) const;
  NamedValues fields(const Record& record) const;

  const Sweep& sweep_;
  const ReportOptions& options_;
  std::vector<size_t> arguments_;
};

/// With six significant digits, as all of CUTLASS's figures have.
std::string figure(double value);

}  // namespace sabre
