// Which configurations the templates can build, and how much of a multiprocessor each takes.
#pragma once

#include "sabre/core/device.h"
#include "sabre/device/multistage/config.h"

namespace sabre::multistage {

/// The warps that a name implies: the fewest, from four up, whose sums fit their registers. The
/// warps of `config` are ignored.
Shape usual_warps(Config config);

int least_compute_capability(const Instruction& instruction, const Signature& signature);

/// Whether the templates take it, and it fits the registers and the shared memory of the target.
bool can_build(const Config& config, const Target& target);

/// The blocks for which the registers and the shared memory of one multiprocessor have room.
int resident_blocks(const Config& config, const Target& target);

}  // namespace sabre::multistage
