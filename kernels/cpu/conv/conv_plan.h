#pragma once

#include <memory>

#include "sabre/core/kernel.h"
#include "sabre/cpu/simd/instruction_set.h"

namespace sabre::cpu {

/// Binds any valid convolution to the engine, whose loaders gather one block at a time.
std::unique_ptr<Plan> make_conv_plan(const Problem& problem, const InstructionSet& set,
                                     int max_threads);

}  // namespace sabre::cpu
