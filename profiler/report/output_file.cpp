#include "sabre/profiler/report/output_file.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "sabre/core/error.h"

namespace sabre {
namespace {

namespace fs = std::filesystem;

/// Permissions do not tell of read-only or virtual file systems, so this tries it.
Refusal check_can_create_in(const fs::path& folder) {
  std::string probe = folder / ".cutlass_profiler.XXXXXX";
  const int descriptor = mkstemp(probe.data());
  if (descriptor < 0) return fmt::format("{}: {}", folder.string(), std::strerror(errno));
  close(descriptor);
  unlink(probe.c_str());
  return {};
}

Refusal check_writable(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_regular_file(status)) {
    if (access(path.c_str(), R_OK | W_OK) == 0) return {};
    return std::strerror(errno);
  }
  if (fs::exists(status) || !path.has_filename()) return "it is not a regular file";
  if (!fs::status_known(status)) return error.message();
  fs::path folder = fs::absolute(path).parent_path();
  while (!fs::exists(fs::symlink_status(folder, error))) folder = folder.parent_path();
  return check_can_create_in(folder);
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (const Refusal reason = check_writable(path_)) {
    throw InputError(fmt::format("cannot write {}: {}", path_, *reason));
  }
}

int64_t OutputFile::size() const {
  return fs::exists(path_) ? static_cast<int64_t>(fs::file_size(path_)) : 0;
}

void OutputFile::lock() {
  open(Opening::append);
  lock_ = std::move(file_);
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  fmt::print(stderr, "note: waiting for another run to finish writing {}\n", path_);
  flock(fileno(lock_.get()), LOCK_EX);
}

void OutputFile::open(Opening opening) {
  fs::create_directories(fs::absolute(path_).parent_path());
  open_as(opening == Opening::append ? "ab" : "wb");
}

void OutputFile::reopen_at(int64_t bytes) {
  fs::resize_file(path_, static_cast<uintmax_t>(bytes));
  open_as("r+b");
}

void OutputFile::open_as(const char* mode) {
  file_.reset(std::fopen(path_.c_str(), mode));
  if (!file_ || std::fseek(file_.get(), 0, SEEK_END) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open " + path_);
  }
}

void OutputFile::write(std::string_view text, std::string_view ending) {
  const std::string all = std::string(text).append(ending);
  if (std::fwrite(all.data(), 1, all.size(), file_.get()) != all.size() ||
      std::fflush(file_.get()) != 0 ||
      std::fseek(file_.get(), -static_cast<int64_t>(ending.size()), SEEK_CUR) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
  }
}

std::string path_for_kind(std::string_view base, std::string_view kind, std::string_view suffix) {
  for (std::string_view rest = suffix; !rest.empty();) {
    const std::string_view last = rest.substr(rest.rfind('.'));
    if (base.ends_with(last)) base.remove_suffix(last.size());
    rest.remove_suffix(last.size());
  }
  return fmt::format("{}.{}{}", base, kind, suffix);
}

bool is_same_file(const std::string& a, const std::string& b) {
  return fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
}

}  // namespace sabre
