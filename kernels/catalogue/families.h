#pragma once

#include <vector>

#include "sabre/catalogue/family.h"

namespace sabre {

/// The GPU kernel families, in order of preference.
std::vector<const KernelFamily*> gpu_families();

}  // namespace sabre
