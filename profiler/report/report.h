#pragma once

#include <list>
#include <string>
#include <vector>

#include "sabre/profiler/report/writer.h"

namespace sabre {

/// Sends each row to all the outputs that a job asks for.
class Report {
 public:
  /// Throws InputError if an output could not be written, and touches none.
  explicit Report(const Job& job);

  void set_machine(const Machine& machine) { machine_ = machine; }
  /// The rows of one kind must come together.
  void write(const Record& record);
  /// Prints what follows the last row of a kind.
  void finish();

 private:
  /// The outputs of one kind.
  struct Section {
    std::string kind;
    Columns columns;
    std::vector<WriterPointer> writers;
    std::string closing_lines;
  };

  void add_files(Section& section);
  void add_printers(Section& section, const Sweep& sweep) const;
  /// Throws InputError if the job already reads or writes this file.
  void claim(const std::string& path);

  const Options& options_;
  Machine machine_;
  std::vector<std::string> claimed_paths_;
  std::list<Section> sections_;  ///< Writers refer to their columns, which must not move.
  Section* open_section_ = nullptr;
  WriterPointer json_;
};

}  // namespace sabre
