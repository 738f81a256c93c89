#pragma once

#include <string>

#include "sabre/profiler/operations/operation.h"

namespace sabre {

/// The global options and the operation kinds.
std::string general_help();

std::string operation_help(const Operation& operation);

}  // namespace sabre
