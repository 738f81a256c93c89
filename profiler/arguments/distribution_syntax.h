#pragma once

#include <string_view>

#include "sabre/reference/distribution.h"

namespace sabre {

/// Parses `kind[,key:value]...`, as in `uniform,min:-1,max:1,scale:-1`. Throws InputError.
Distribution parse_distribution(std::string_view text);

}  // namespace sabre
