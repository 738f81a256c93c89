#include "sabre/profiler/arguments/command_line.h"

#include <algorithm>
#include <set>

#define CXXOPTS_NO_REGEX
#include <cxxopts.hpp>
#include <fmt/core.h>

#include "sabre/core/error.h"
#include "sabre/profiler/arguments/text.h"

namespace sabre {
namespace {

/// cxxopts takes neither one-letter long names nor `::`, so it sees each name behind this prefix.
constexpr std::string_view prefix = "flag-";

bool is_flag(std::string_view word) { return word.starts_with("--"); }

const Flag* find_flag(std::string_view name, const std::vector<const Flag*>& flags) {
  for (const Flag* flag : flags) {
    const std::vector<std::string_view> spellings = split(flag->spellings, '|');
    if (std::find(spellings.begin(), spellings.end(), name) != spellings.end()) return flag;
  }
  return nullptr;
}

std::string complaint(std::string_view name, const std::vector<const Flag*>& flags) {
  const std::string guess = nearest_flag(name, flags);
  return fmt::format("unknown flag --{}; {}", name,
                     guess.empty() ? "--help lists the flags" : "did you mean --" + guess + "?");
}

/// The words as cxxopts must see them: with known flags only, under their prefixed names.
std::vector<std::string> rewrite(const std::vector<std::string>& words,
                                 const std::vector<const Flag*>& flags,
                                 std::vector<std::string>& unknown) {
  std::vector<std::string> rewritten;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string word = words[i] == "-h" ? "--help" : words[i];
    if (!is_flag(word)) {
      rewritten.push_back(word);
      continue;
    }
    const size_t equals = std::min(word.find('='), word.size());
    const std::string name = word.substr(2, equals - 2);
    std::string value = word.substr(equals);
    const bool value_follows = value.empty() && i + 1 < words.size() && !is_flag(words[i + 1]);
    const Flag* flag = find_flag(name, flags);
    if (flag == nullptr) {
      unknown.push_back(complaint(name, flags));
      if (value_follows) ++i;
      continue;
    }
    if (value.empty() && !value_follows) {
      if (flag->syntax != Syntax::boolean) throw InputError(word + " needs a value");
      value = "=true";
    }
    rewritten.push_back(fmt::format("--{}{}{}", prefix, flag->name(), value));
  }
  return rewritten;
}

}  // namespace

CommandLine parse_command_line(const std::vector<std::string>& words,
                               const std::vector<const Flag*>& flags) {
  cxxopts::Options parser("");
  parser.allow_unrecognised_options();
  std::set<std::string> names;  // Operations share many.
  for (const Flag* flag : flags) names.insert(std::string(prefix) + flag->name());
  for (const std::string& name : names)
    parser.add_options()(name, "", cxxopts::value<std::string>());

  CommandLine line;
  const std::vector<std::string> rewritten = rewrite(words, flags, line.unknown);
  std::vector<const char*> argv = {""};
  for (const std::string& word : rewritten) argv.push_back(word.c_str());
  const cxxopts::ParseResult result = parser.parse(static_cast<int>(argv.size()), argv.data());
  if (!result.unmatched().empty()) {
    throw InputError(fmt::format("unexpected word '{}'; flags are written --name=value",
                                 result.unmatched().front()));
  }
  for (const cxxopts::KeyValue& given : result.arguments()) {
    line.flags.push_back({given.key().substr(prefix.size()), given.value()});
  }
  return line;
}

std::string nearest_flag(std::string_view name, const std::vector<const Flag*>& flags) {
  std::vector<std::string> spellings;
  for (const Flag* flag : flags) {
    for (const std::string_view spelling : split(flag->spellings, '|')) {
      spellings.emplace_back(spelling);
    }
  }
  return nearest(name, spellings);
}

}  // namespace sabre
