#include "sabre/profiler/arguments/table_file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <utility>

#include <csv.h>
#include <fmt/core.h>

#include "sabre/core/error.h"
#include "sabre/profiler/arguments/text.h"

namespace sabre {
namespace {

constexpr std::string_view delimiters = ",;\t";

/// The lines of a text file, each ending in LF, without comments or byte order marks.
std::vector<std::string> read_lines(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (valid_utf8_length(line) < line.size() || line.find('\0') != std::string::npos) {
      throw InputError(place_of(path, lines.size() + 1) +
                       ": this is not UTF-8 text; save the file as CSV UTF-8");
    }
    const std::string text(without_byte_order_mark(line));
    lines.push_back(text.starts_with("# ") ? "\n" : text + '\n');
  }
  if (!file.eof()) throw InputError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  return lines;
}

struct Parsed {
  std::vector<TableRow> rows;  ///< None is empty.
  size_t broken_line = 0;      ///< Where a row with a misplaced quote starts.

  size_t line = 0;
  TableRow open_row;
};

void add_cell(void* text, size_t size, void* state) {
  static_cast<Parsed*>(state)->open_row.cells.emplace_back(trim({static_cast<char*>(text), size}));
}

void end_row(int /*terminator*/, void* state) {
  Parsed& parsed = *static_cast<Parsed*>(state);
  std::vector<std::string>& cells = parsed.open_row.cells;
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  if (!cells.empty()) parsed.rows.push_back(std::move(parsed.open_row));
  parsed.open_row = {.line = parsed.line + 1};
}

Parsed parse(const std::vector<std::string>& lines, char delimiter) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });

  Parsed parsed{.open_row = {.line = 1}};
  bool well_formed = true;
  for (size_t i = 0; well_formed && i < lines.size(); ++i) {
    parsed.line = i + 1;
    const std::string& line = lines[i];
    well_formed =
        csv_parse(&parser, line.data(), line.size(), add_cell, end_row, &parsed) == line.size();
  }
  if (!well_formed || csv_fini(&parser, add_cell, end_row, &parsed) != 0) {
    parsed.broken_line = parsed.open_row.line;
  }
  return parsed;
}

void check_quotes(const std::string& path, const Parsed& parsed) {
  if (parsed.broken_line == 0) return;
  throw InputError(place_of(path, parsed.broken_line) +
                   ": a quote is misplaced; quote the whole cell, and double the quotes inside it");
}

struct HeaderPlace {
  size_t line = 0;  ///< Counted from 0.
  char delimiter = ',';
  ptrdiff_t titles = 0;
};

HeaderPlace find_header(const std::vector<std::string>& lines,
                        const std::function<bool(std::string_view)>& is_title) {
  HeaderPlace best;
  for (size_t line = 0; best.titles == 0 && line < lines.size(); ++line) {
    for (const char delimiter : delimiters) {
      for (const TableRow& row : parse({lines[line]}, delimiter).rows) {
        const ptrdiff_t titles = std::count_if(row.cells.begin(), row.cells.end(), is_title);
        if (titles > best.titles) best = {line, delimiter, titles};
      }
    }
  }
  return best;
}

}  // namespace

Table read_table(const std::string& path, const std::function<bool(std::string_view)>& is_title) {
  std::vector<std::string> lines = read_lines(path);
  const HeaderPlace header = find_header(lines, is_title);
  if (header.titles == 0) {
    throw InputError(path + " has no header; one line must name the columns, as in m,n,k");
  }
  std::fill_n(lines.begin(), header.line, "\n");
  Parsed parsed = parse(lines, header.delimiter);
  check_quotes(path, parsed);

  Table table{.header = parsed.rows.front().cells, .rows = std::move(parsed.rows)};
  std::erase_if(table.rows, [&](const TableRow& row) {
    return std::equal(row.cells.begin(), row.cells.end(), table.header.begin(), table.header.end(),
                      equal_ignoring_case);
  });
  if (table.rows.empty()) throw InputError(path + " has no rows below its header");
  return table;
}

std::vector<std::string> read_cells(const std::string& path) {
  std::vector<std::string> lines = read_lines(path);
  const auto is_delimiter = [](char c) { return delimiters.find(c) != std::string_view::npos; };
  for (std::string& line : lines) std::replace_if(line.begin(), line.end(), is_delimiter, ',');
  const Parsed parsed = parse(lines, ',');
  check_quotes(path, parsed);

  std::vector<std::string> cells;
  for (const TableRow& row : parsed.rows)
    cells.insert(cells.end(), row.cells.begin(), row.cells.end());
  std::erase(cells, "");
  if (cells.empty()) throw InputError(path + " is empty");
  return cells;
}

std::string place_of(const std::string& path, size_t line) {
  return fmt::format("{} line {}", path, line);
}

}  // namespace sabre
