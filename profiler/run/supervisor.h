#pragma once

#include <functional>

#include "sabre/profiler/run/events.h"

namespace sabre {

/// Does a job from a position on. Returning with a checkpoint in force fails its row.
using Work = std::function<void(const Position& from, const EventSink& send)>;

/// Does the work in a child process and hands its events to `receive`. When the child ends under
/// a checkpoint, that row fails and a fresh child goes on. An exception in the child, or a death
/// under no checkpoint, arrives as a Stop. The caller must not have started CUDA or any thread.
void supervise(const Work& work, const EventSink& receive);

/// The same in this process, for tracing tools. A fault ends the job.
void work_in_process(const Work& work, const EventSink& receive);

}  // namespace sabre
