#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sabre/profiler/run/processor.h"
#include "sabre/profiler/run/recorder.h"

namespace sabre {

/// Runs the command in `words`, the program's name first. Each worker calls `open` once.
ExitStatus run_program(const std::vector<std::string>& words,
                       const std::function<Processor(const Options&)>& open = open_processor);

}  // namespace sabre
