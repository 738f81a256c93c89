#include "sabre/profiler/report/report.h"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "sabre/profiler/report/output_file.h"

namespace sabre {

Report::Report(const Job& job)
    : options_(job.options),
      claimed_paths_{options_.problems_file, options_.testlist_file, options_.kernels_file} {
  std::erase(claimed_paths_, "");
  for (const Sweep& sweep : job.sweeps) {
    Section& section =
        sections_.emplace_back(Section{sweep.operation->name, Columns(sweep, options_)});
    add_files(section);
    add_printers(section, sweep);
  }
  if (!options_.report.json_path.empty()) {
    json_ = make_json_writer(job, machine_);
    claim(options_.report.json_path);
  }
}

void Report::add_files(Section& section) {
  const ReportOptions& report = options_.report;
  if (!report.csv_path.empty()) {
    const std::string path = path_for_kind(report.csv_path, section.kind, ".csv");
    section.writers.push_back(make_csv_writer(path, section.columns, report.append));
    claim(path);
    if (report.verbose) section.closing_lines += fmt::format("\nWrote results to '{}'\n", path);
  }
  if (!report.junit_path.empty()) {
    const std::string path = path_for_kind(report.junit_path, section.kind, ".junit.xml");
    section.writers.push_back(make_junit_writer(path, section.columns, options_));
    claim(path);
    section.closing_lines += fmt::format("\nWrote jUnit results to '{}'\n", path);
  }
}

void Report::add_printers(Section& section, const Sweep& sweep) const {
  std::vector<WriterPointer>& writers = section.writers;
  if (options_.mode == Mode::enumerate) {
    writers.push_back(make_name_printer());
  } else if (options_.report.verbose && options_.best) {
    writers.push_back(make_table_printer(sweep, section.columns));
  } else if (options_.report.verbose) {
    writers.push_back(make_block_printer(section.columns, options_));
    if (options_.report.csv_path.empty()) {
      writers.push_back(make_csv_printer(section.columns, options_.report));
    }
  }
}

void Report::claim(const std::string& path) {
  for (const std::string& other : claimed_paths_) {
    if (is_same_file(path, other)) {
      throw InputError(
          fmt::format("cannot write {}: this run also uses it for something else", path));
    }
  }
  claimed_paths_.push_back(path);
}

void Report::write(const Record& record) {
  if (open_section_ == nullptr || open_section_->kind != record.kind) {
    finish();
    const auto is_its = [&](const Section& section) { return section.kind == record.kind; };
    open_section_ = &*std::find_if(sections_.begin(), sections_.end(), is_its);
  }
  if (json_) json_->write(record);
  for (const WriterPointer& writer : open_section_->writers) writer->write(record);
  std::fflush(stdout);
}

void Report::finish() {
  if (open_section_ == nullptr) return;
  for (const WriterPointer& writer : open_section_->writers) writer->finish();
  // A table or a list of names stands alone on stdout, and nothing may follow the printed CSV.
  const bool prints_csv = options_.report.verbose && options_.report.csv_path.empty();
  const bool stands_alone = options_.best || options_.mode == Mode::enumerate || prints_csv;
  std::fflush(stdout);
  fmt::print(stands_alone ? stderr : stdout, "{}", open_section_->closing_lines);
  open_section_ = nullptr;
}

}  // namespace sabre
