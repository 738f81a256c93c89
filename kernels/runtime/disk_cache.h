#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sabre/core/error.h"

namespace sabre {

/// One checksummed file for each key, in a directory that many processes may share. It never
/// throws: a damaged entry is a miss, and an entry that cannot be written is dropped.
class DiskCache {
 public:
  /// Creates the directory, for this user alone. The files are code that will be run, so a
  /// directory that anyone else could write to is not used. Nor is an empty path.
  explicit DiskCache(std::string directory);

  std::optional<std::string> read(const std::string& key) const;
  /// Readers see the whole entry or none of it.
  void write(const std::string& key, std::string_view value) const;
  /// Why entries cannot be added.
  Refusal check_writable() const;

 private:
  std::string directory_;
  Refusal unusable_;
};

/// `$XDG_CACHE_HOME/sabre`, else `~/.cache/sabre`; empty when the user has no home.
std::string user_cache_directory();

}  // namespace sabre
