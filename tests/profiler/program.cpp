#include "profiler/program.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <sys/wait.h>
#include <unistd.h>

#include "sabre/profiler/arguments/table_file.h"
#include "sabre/profiler/arguments/text.h"

namespace sabre::support {

namespace fs = std::filesystem;

void ProgramTest::SetUp() {
  folder_ = fs::temp_directory_path() / "sabre_test.XXXXXX";
  ASSERT_NE(mkdtemp(folder_.data()), nullptr);
  previous_folder_ = fs::current_path();
  fs::current_path(folder_);
}

void ProgramTest::TearDown() {
  fs::current_path(previous_folder_);
  fs::remove_all(folder_);
}

Ran ProgramTest::run_forked(const std::function<int()>& main) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    if (std::freopen(".out", "w", stdout) == nullptr) _exit(100);
    if (std::freopen(".err", "w", stderr) == nullptr) _exit(100);
    const int status = main();
    std::fflush(nullptr);
    _exit(status);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(".out"), read_file(".err")};
}

Ran ProgramTest::run(const std::string& arguments) {
  const std::string line = "CUDA_VISIBLE_DEVICES= OMP_NUM_THREADS=1 XDG_CACHE_HOME=\"$PWD\" " +
                           shell_quoted(PROFILER_PATH) + " " + arguments;
  return run_forked([&] { return execl("/bin/sh", "sh", "-c", line.c_str(), nullptr); });
}

void ProgramTest::expect_refused(const std::string& arguments, const std::string& cause) {
  SCOPED_TRACE(arguments);
  const Ran ran = run(arguments);
  EXPECT_EQ(ran.status, 2);
  EXPECT_EQ(ran.out, "");
  EXPECT_EQ(lines_of(ran.err).size(), 1) << ran.err;
  EXPECT_THAT(ran.err, testing::HasSubstr(cause));
}

std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

void write_file(const std::string& path, const std::string& text) { std::ofstream(path) << text; }

bool exists(const std::string& path) { return fs::exists(path); }

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

Lines command(const std::string& arguments) {
  Lines words = {"cutlass_profiler"};
  for (const std::string_view word : split(arguments, ' ')) words.emplace_back(word);
  return words;
}

Lines column(const std::string& path, const std::string& title) {
  const Table table = read_table(path, [&](std::string_view cell) { return cell == title; });
  const auto found = std::find(table.header.begin(), table.header.end(), title);
  const auto position = static_cast<size_t>(found - table.header.begin());
  Lines cells;
  for (const TableRow& row : table.rows) {
    cells.push_back(position < row.cells.size() ? row.cells[position] : "");
  }
  return cells;
}

}  // namespace sabre::support
