#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sabre/profiler/run/events.h"
#include "sabre/profiler/run/record_maker.h"
#include "sabre/profiler/sweep/planner.h"

namespace sabre {

/// What a worker keeps from point to point.
struct Workshop {
  const Options& options;
  const Planner& planner;
  Bench* bench;  ///< Null when the mode runs no kernel.
  Gpu* gpu;      ///< Null on the CPU too.
  const EventSink& send;
};

/// Thrown once a lost device has been reported: this process can do no more.
struct WorkerSpent {};

/// Runs the items of one point, a step at a time, and sends their rows.
class PointRunner {
 public:
  /// `from` is this point's position, with the first step that has not been done.
  PointRunner(const Workshop& workshop, const Sweep& sweep, const Columns& columns,
              const SweepPoint& point, Position from);

  void run(const PointPlan& plan);
  bool timed_any() const { return timed_any_; }

 private:
  void list_refused(const WorkItem& item);
  void list(const WorkItem& item);
  void run_each(const WorkItem& item);
  void run_best(const WorkItem& item);
  void run_over_sizes(const WorkItem& item, const KernelPointer& kernel);

  /// Does `work`, unless an earlier worker did. `casualty` is the row that a death would fail.
  void step(const WorkItem& item, const Record& casualty, const std::function<void()>& work);
  [[noreturn]] void give_up(Checkpoint checkpoint, const std::exception& cause) const;
  void prepare(const WorkItem& item);
  void send(const Record& record);
  /// A kernel that turned out not to suit the problem gets a note, not a row.
  void send_measured(const Record& record);
  void send_rejected(const Problem& problem, const Search& search);
  void send_search(const Problem& problem, const Search& search);
  void skip(const std::string& reason) const;

  const Workshop& workshop_;
  const Operation& operation_;
  const SweepPoint& point_;
  RecordMaker records_;
  Position from_;
  int steps_ = 0;
  const PointPlan* plan_ = nullptr;
  const WorkItem* prepared_ = nullptr;   ///< The one whose problem the bench holds.
  const WorkItem* abandoned_ = nullptr;  ///< The last one that did not fit in memory.
  bool compiled_ = false;
  bool timed_any_ = false;
};

/// What the kernels of a point load.
std::vector<KernelSource> sources_of(const PointPlan& plan, const Planner& planner);

/// Tells why a point, or part of it, does not run.
Note skip_note(const SweepPoint& point, const std::string& reason);

}  // namespace sabre
