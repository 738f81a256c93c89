#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sabre {

enum class Syntax : uint8_t {
  text,
  boolean,  ///< The bare flag means true.
  integer,  ///< In a sweep, ranges are allowed.
  scalar,
};

/// What parsing and help need to know of a global option or an operation's argument.
struct Flag {
  std::string spellings;  ///< The name, then any aliases, each after a `|`.
  Syntax syntax = Syntax::text;
  std::string help;

  std::string name() const { return spellings.substr(0, spellings.find('|')); }
};

struct GivenFlag {
  std::string name;  ///< Never an alias.
  std::string value;

  /// As on a command line.
  std::string text() const { return "--" + name + "=" + value; }
};

struct CommandLine {
  std::vector<GivenFlag> flags;      ///< In the order given.
  std::vector<std::string> unknown;  ///< A complaint about each flag that was not recognised.
};

/// Splits the words after the program's name into flags, written `--name=value` or `--name value`.
/// Throws InputError for a stray word or a missing value.
CommandLine parse_command_line(const std::vector<std::string>& words,
                               const std::vector<const Flag*>& flags);

/// The spelling among the flags that `name` is most likely a slip for; empty if none is close.
std::string nearest_flag(std::string_view name, const std::vector<const Flag*>& flags);

}  // namespace sabre
