#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace sabre {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

using FilePointer = std::unique_ptr<std::FILE, FileCloser>;

enum class Opening : uint8_t {
  replace,
  append,  ///< Each write goes to the end, even if other processes append too.
};

/// A result file that is whole after every write. Nothing on disk changes until it is opened.
class OutputFile {
 public:
  /// Throws InputError if the file could not be written.
  explicit OutputFile(std::string path);

  const std::string& path() const { return path_; }
  /// 0 if the file does not exist.
  int64_t size() const;
  bool is_open() const { return file_ != nullptr; }

  /// Waits until no other run holds the file, and holds it from then on. Creates it if need be.
  void lock();
  /// Creates the file and its folders.
  void open(Opening opening);
  /// Opens a file that exists, and cuts it to a size.
  void reopen_at(int64_t bytes);
  /// Adds `text`, then an `ending` that the next write replaces, and flushes. A file opened to
  /// append takes no ending.
  void write(std::string_view text, std::string_view ending = {});

 private:
  void open_as(const char* mode);

  std::string path_;
  FilePointer lock_;
  FilePointer file_;
};

/// `base` without any of the suffixes that it already has, then `.<kind>` and the suffix.
/// Of `.junit.xml`, it may have either part.
std::string path_for_kind(std::string_view base, std::string_view kind, std::string_view suffix);

/// Whether two paths lead to one file, which need not exist.
bool is_same_file(const std::string& a, const std::string& b);

}  // namespace sabre
