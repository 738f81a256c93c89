#include "sabre/profiler/arguments/distribution_syntax.h"

#include <fmt/core.h>

#include "sabre/profiler/arguments/text.h"
#include "sabre/profiler/arguments/values.h"

namespace sabre {
namespace {

using Kind = Distribution::Kind;

struct Key {
  std::string_view name;
  double* value;
};

/// The numbers that a distribution's kind reads.
std::vector<Key> keys_of(Distribution& d) {
  if (d.kind == Kind::sequential) return {{"start", &d.start}, {"delta", &d.delta}};
  std::vector<Key> keys;
  if (d.kind == Kind::uniform) keys = {{"min", &d.min}, {"max", &d.max}};
  if (d.kind == Kind::gaussian) keys = {{"mean", &d.mean}, {"stddev", &d.stddev}};
  if (d.kind != Kind::identity) {
    auto& [a, b, c] = d.nonzero_share;
    keys.insert(keys.end(), {{"pnzA", &a}, {"pnzB", &b}, {"pnzC", &c}});
  }
  return keys;
}

void read_setting(std::string_view setting, Distribution& distribution) {
  constexpr int finest_scale = 60;
  const std::vector<std::string_view> fields = split(setting, ':');
  if (equal_ignoring_case(fields[0], "integer")) {
    distribution.scale = 0;
    return;
  }
  if (fields.size() != 2) throw InputError(fmt::format("'{}' is not key:value", setting));
  const std::vector<Key> keys = keys_of(distribution);
  std::vector<std::string_view> names;
  names.reserve(keys.size() + 1);
  for (const Key& key : keys) names.push_back(key.name);
  names.emplace_back("scale");

  const size_t position = parse_word(fields[0], names);
  if (position < keys.size()) {
    *keys[position].value = parse_real(fields[1]);
    return;
  }
  const int scale = parse_int(fields[1], -finest_scale, finest_scale);
  distribution.scale = scale < 0 ? std::nullopt : std::optional(scale);
}

void check(const Distribution& distribution) {
  if (distribution.min > distribution.max) {
    throw InputError(fmt::format("min {} is above max {}", distribution.min, distribution.max));
  }
  if (distribution.stddev < 0) throw InputError("stddev must not be negative");
  for (const double share : distribution.nonzero_share) {
    if (share < 0 || share > 1) throw InputError("pnzA, pnzB and pnzC must be between 0 and 1");
  }
}

}  // namespace

Distribution parse_distribution(std::string_view text) {
  constexpr std::array kinds = {Kind::uniform, Kind::gaussian, Kind::sequential, Kind::identity};
  const std::vector<std::string_view> items = parse_list(text);
  Distribution distribution{
      .kind = kinds.at(parse_word(items[0], {"uniform", "gaussian", "sequential", "identity"}))};
  for (size_t i = 1; i < items.size(); ++i) read_setting(items[i], distribution);
  check(distribution);
  return distribution;
}

}  // namespace sabre
