#pragma once

#include "sabre/profiler/run/events.h"
#include "sabre/profiler/run/processor.h"
#include "sabre/profiler/sweep/job.h"

namespace sabre {

/// Walks the sweeps of a job from a position on, and sends what it finds.
void do_job(const Job& job, const Processor& processor, const Position& from,
            const EventSink& send);

}  // namespace sabre
