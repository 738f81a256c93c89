#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <map>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "sabre/profiler/arguments/text.h"
#include "sabre/profiler/report/output_file.h"
#include "sabre/profiler/report/writer.h"

namespace sabre {
namespace {

void check_same_header(const std::string& path, const std::string& header) {
  std::string line;
  std::getline(std::ifstream(path), line);
  const std::vector<std::string_view> theirs = split(without_byte_order_mark(line), ',');
  const std::vector<std::string_view> ours = split(header, ',');
  if (theirs == ours) return;
  const auto [their, our] = std::mismatch(theirs.begin(), theirs.end(), ours.begin(), ours.end());
  throw InputError(fmt::format(
      "cannot --append to {}: it has other columns (column {} is '{}' there and '{}' here)", path,
      our - ours.begin() + 1, their == theirs.end() ? "" : *their, our == ours.end() ? "" : *our));
}

bool ends_with_line_end(const std::string& path) {
  return std::ifstream(path).seekg(-1, std::ios::end).get() == '\n';
}

class CsvWriter final : public Writer {
 public:
  CsvWriter(std::string path, const Columns& columns, bool append)
      : file_(std::move(path)), columns_(columns), append_(append) {
    if (append && file_.size() > 0) check_same_header(file_.path(), columns.header());
  }

  void write(const Record& record) override {
    if (!file_.is_open()) open();
    file_.write(columns_.line(record));
  }

 private:
  void open() {
    file_.open(append_ ? Opening::append : Opening::replace);
    if (file_.size() == 0) {
      file_.write(columns_.header());
    } else if (!ends_with_line_end(file_.path())) {
      file_.write("\n");
    }
  }

  OutputFile file_;
  const Columns& columns_;
  bool append_;
};

void print_heading(const Columns& columns) {
  fmt::print("\n\n=============================\n\nCSV Results:\n\n{}", columns.header());
}

/// Keeps the rows on disk, so that memory does not grow with the sweep.
class SpoolingPrinter final : public Writer {
 public:
  explicit SpoolingPrinter(const Columns& columns) : columns_(columns), spool_(std::tmpfile()) {
    if (!spool_) throw std::system_error(errno, std::generic_category(), "no temporary file");
  }

  void write(const Record& record) override {
    fmt::print(spool_.get(), "{}", columns_.line(record));
  }

  void finish() override {
    print_heading(columns_);
    std::rewind(spool_.get());
    std::array<char, BUFSIZ> buffer{};
    while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), spool_.get())) {
      fmt::print("{}", std::string_view(buffer.data(), size));
    }
  }

 private:
  const Columns& columns_;
  FilePointer spool_;
};

class SortingPrinter final : public Writer {
 public:
  SortingPrinter(const Columns& columns, const ReportOptions& options)
      : columns_(columns), options_(options) {}

  void write(const Record& record) override {
    const double intensity =
        static_cast<double>(record.flops) / static_cast<double>(std::max<int64_t>(record.bytes, 1));
    rows_.emplace(std::pair(options_.sort_by_speed ? -record.gflops() : 0,
                            options_.sort_by_intensity ? intensity : 0),
                  columns_.line(record));
  }

  void finish() override {
    print_heading(columns_);
    for (const auto& [key, line] : rows_) fmt::print("{}", line);
  }

 private:
  const Columns& columns_;
  const ReportOptions& options_;
  std::multimap<std::pair<double, double>, std::string> rows_;  ///< Equal keys keep their order.
};

}  // namespace

WriterPointer make_csv_writer(std::string path, const Columns& columns, bool append) {
  return std::make_unique<CsvWriter>(std::move(path), columns, append);
}

WriterPointer make_csv_printer(const Columns& columns, const ReportOptions& options) {
  if (options.sort_by_intensity || options.sort_by_speed) {
    return std::make_unique<SortingPrinter>(columns, options);
  }
  return std::make_unique<SpoolingPrinter>(columns);
}

}  // namespace sabre
