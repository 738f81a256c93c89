// What a worker tells its supervisor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "sabre/profiler/report/record.h"

namespace sabre {

/// A place in a job. A step is the work for one row, or for one search.
struct Position {
  size_t sweep = 0;
  int64_t point = 0;
  int step = 0;
  std::vector<std::string> excluded;  ///< Kernels that failed in this step's search.

  bool is_start_of_point() const { return step == 0 && excluded.empty(); }
};

/// Sent before anything that could kill the worker. It holds until the next event.
struct Checkpoint {
  Position resume;  ///< Where a fresh worker goes on.
  Record casualty;  ///< The row that then fails. Its message, if any, is the cause.
};

struct Note {
  std::string text;
  std::string place;  ///< Set when the note tells why a problem, or part of one, was skipped.
  bool place_is_in_file = false;
};

/// The work of the job was done, and it makes no rows.
struct Summary {
  std::string text;
};

/// Ends the job early.
struct Stop {
  std::string message;
  bool is_bad_input = false;
};

using Event = std::variant<Machine, Checkpoint, Record, Note, Summary, Stop>;
using EventSink = std::function<void(const Event&)>;

/// As one line, without its end.
std::string encode(const Event& event);
Event decode(const std::string& line);

}  // namespace sabre
