// Reads CSV files as people and spreadsheets save them.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace sabre {

struct TableRow {
  size_t line = 0;                 ///< Where it starts, counted from 1.
  std::vector<std::string> cells;  ///< Trimmed, without the empty ones at the end.
};

struct Table {
  std::vector<std::string> header;
  std::vector<TableRow> rows;
};

/// The header is the first row with a cell that `is_title` knows; it also decides between commas,
/// semicolons and tabs. Whatever is above it, and empty rows, comments and repeats of it, are
/// dropped. Throws InputError, naming the file and the line.
Table read_table(const std::string& path, const std::function<bool(std::string_view)>& is_title);

/// Every non-empty cell of a file with no header. Throws InputError.
std::vector<std::string> read_cells(const std::string& path);

/// As in `problems.csv line 3`.
std::string place_of(const std::string& path, size_t line);

}  // namespace sabre
