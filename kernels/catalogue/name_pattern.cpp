#include "sabre/catalogue/name_pattern.h"

#include <algorithm>
#include <charconv>
#include <vector>

namespace sabre {
namespace {

constexpr size_t nowhere = std::string_view::npos;

/// Removes and returns the text before the first of `separators`, which is dropped.
std::string_view take_until(std::string_view& text, const char* separators) {
  const size_t end = text.find_first_of(separators);
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(end == nowhere ? text.size() : end + 1);
  return taken;
}

/// The numbers of a word such as `128x256x64`, up to the first thing that is not an extent. That
/// includes 0, by which a name says that its stages or its cluster are left open.
std::vector<int> extents_of(std::string_view word) {
  constexpr int largest = 4096;
  std::vector<int> extents;
  while (!word.empty()) {
    const std::string_view digits = take_until(word, "x");
    int value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc() || end != digits.end() || value < 1 || value > largest) break;
    extents.push_back(value);
  }
  return extents;
}

/// Reads a word such as `s16816gemm`: the accumulator's letter, then m, n and k run together.
void read_instruction(std::string_view word, TileRequest& request) {
  const size_t start = word.find_first_not_of("ghsdicz");
  if (start == 0 || start > 2) return;
  word = word.substr(start, word.find_first_not_of("0123456789", start) - start);
  const int m = word.starts_with("168") ? 16 : 8;
  if (m == 8 && !word.starts_with("88")) return;
  request.instruction = {.m = m, .n = 8};
  const std::vector<int> k = extents_of(word.substr(m == 16 ? 3 : 2));
  if (!k.empty()) request.instruction.k = k[0];
}

/// Reads the tile or the cluster of a 3.x name, or `MxN` or `KxStages` of a 2.x name.
void read_extents(const std::vector<int>& extents, TileRequest& request) {
  constexpr int smallest_tile = 8;
  constexpr int largest_cluster = 16;
  if (extents.size() == 3) {
    const int64_t volume = int64_t{extents[0]} * extents[1] * extents[2];
    const bool is_cluster = request.cta.m || volume <= largest_cluster;
    (is_cluster ? request.cluster : request.cta) = {extents[0], extents[1], extents[2]};
  } else if (request.cta.m || extents[1] < smallest_tile) {
    request.cta.k = extents[0];
    request.stages = extents[1];
  } else {
    request.cta = {.m = extents[0], .n = extents[1]};
  }
}

void read_word(std::string_view word, TileRequest& request) {
  const size_t digits = std::min(word.find_first_of("0123456789"), word.size());
  const std::string_view letters = word.substr(0, digits);
  const std::vector<int> extents = extents_of(word.substr(digits));
  if (letters == "align" && extents.size() == 1) {
    request.alignment = extents[0];
  } else if (letters == "warps" && extents.size() == 3) {
    request.warps = {extents[0], extents[1], extents[2]};
  } else if (!letters.empty()) {
    read_instruction(word, request);
  } else if (extents.size() == 2 || extents.size() == 3) {
    read_extents(extents, request);
  } else if (extents.size() == 1 && request.cluster.m) {
    request.stages = extents[0];
  }
}

}  // namespace

bool NamePattern::matches(std::string_view name) const {
  if (exact) return name == text;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view piece = take_until(rest, "*");
    const size_t found = name.find(piece);
    if (found == nowhere) return false;
    name.remove_prefix(found + piece.size());
  }
  return true;
}

bool NamePattern::matches_everything() const {
  return !exact && text.find_first_not_of('*') == nowhere;
}

TileRequest NamePattern::spelt_request() const {
  TileRequest request;
  for (std::string_view rest = text; !rest.empty();) read_word(take_until(rest, "_*"), request);
  return request;
}

}  // namespace sabre
