#include "sabre/profiler/run/supervisor.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sabre/core/error.h"
#include "sabre/profiler/report/output_file.h"

namespace sabre {
namespace {

void work_or_stop(const Work& work, const Position& from, const EventSink& send) {
  try {
    work(from, send);
  } catch (const InputError& error) {
    send(Stop{error.what(), true});
  } catch (const std::exception& error) {
    send(Stop{error.what(), false});
  }
}

/// Passes events on, and remembers the checkpoint in force.
class Relay {
 public:
  explicit Relay(const EventSink& receive) : receive_(receive) {}

  void operator()(const Event& event) {
    const auto* checkpoint = std::get_if<Checkpoint>(&event);
    checkpoint_ = checkpoint == nullptr ? std::nullopt : std::optional(*checkpoint);
    receive_(event);
  }

  /// Fails the row of the checkpoint in force, if any, and returns where to go on.
  std::optional<Position> fail_casualty(const std::string& cause) {
    if (!checkpoint_) return {};
    Measurement& measurement = checkpoint_->casualty.measurement;
    measurement.disposition = Disposition::failed;
    measurement.status = Status::internal;
    if (measurement.message.empty()) measurement.message = cause;
    receive_(checkpoint_->casualty);
    return checkpoint_->resume;
  }

 private:
  const EventSink& receive_;
  std::optional<Checkpoint> checkpoint_;
};

/// Never returns into the caller's frames, whose destructors belong to the parent.
[[noreturn]] void run_child(const Work& work, const Position& from, pid_t parent,
                            int pipe_end) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  std::FILE* pipe = fdopen(pipe_end, "w");
  work_or_stop(work, from, [&](const Event& event) {
    std::fflush(stdout);
    fmt::print(pipe, "{}\n", encode(event));
    std::fflush(pipe);
  });
  _exit(0);
}

class Child {
 public:
  Child(const Work& work, const Position& from) {
    std::array<int, 2> ends{};
    const pid_t parent = getpid();
    std::fflush(nullptr);
    if (pipe(ends.data()) != 0) fail("cannot make a pipe");
    id_ = fork();
    if (id_ < 0) fail("cannot start a worker");
    close(ends[id_ == 0 ? 0 : 1]);
    if (id_ == 0) run_child(work, from, parent, ends[1]);
    pipe_.reset(fdopen(ends[0], "r"));
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  /// Empty once the child has ended. A line that its death cut short is dropped.
  std::optional<Event> next_event() {
    std::string line;
    std::array<char, BUFSIZ> buffer{};
    while (!line.ends_with('\n')) {
      if (std::fgets(buffer.data(), buffer.size(), pipe_.get()) == nullptr) return {};
      line += buffer.data();
    }
    return decode(line);
  }

  /// How the child died; empty if it ended normally.
  std::string wait() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    if (WIFSIGNALED(status)) {
      return fmt::format("the worker was ended by signal {} ({})", WTERMSIG(status),
                         strsignal(WTERMSIG(status)));
    }
    return status == 0 ? "" : fmt::format("the worker exited with status {}", WEXITSTATUS(status));
  }

 private:
  [[noreturn]] static void fail(const char* what) {
    throw std::system_error(errno, std::generic_category(), what);
  }

  pid_t id_ = 0;
  FilePointer pipe_;
};

}  // namespace

void supervise(const Work& work, const EventSink& receive) {
  for (std::optional<Position> from = Position{}; from;) {
    Child child(work, *from);
    Relay relay(receive);
    while (const std::optional<Event> event = child.next_event()) relay(*event);
    const std::string death = child.wait();
    from = relay.fail_casualty(death.empty() ? "the worker exited" : death);
    if (!from && !death.empty()) receive(Stop{death, false});
  }
}

void work_in_process(const Work& work, const EventSink& receive) {
  Relay relay(receive);
  work_or_stop(work, {}, std::ref(relay));
  relay.fail_casualty("the device was lost");
}

}  // namespace sabre
