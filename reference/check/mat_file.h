#pragma once

#include <optional>
#include <string>

#include "sabre/core/device.h"
#include "sabre/reference/shared/codec.h"
#include "sabre/reference/shared/packed.h"

namespace sabre::reference {

/// Writes the first batch of matrices on a device as text, row by row, in the format of CUTLASS's
/// --save-workspace. Throws InputError when the file cannot be written.
void write_mat_file(const std::string& path, Device& device, const Packed& matrices, int parts,
                    const std::optional<Codec>& round_to = {});

}  // namespace sabre::reference
