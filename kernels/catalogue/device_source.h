// Turns configurations into the text that NVRTC compiles.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sabre/core/kernel_source.h"
#include "sabre/core/shared/integers.h"
#include "sabre/core/shared/signature.h"

namespace sabre {

/// Every header that device code can include.
std::span<const EmbeddedFile> device_headers();

/// C++ initialisers. Pointer tables are a run-time matter, so an array kind is written as its
/// strided twin and shares its compiled code.
std::string initializer(const Signature& signature);
std::string initializer(Shape shape);

struct KernelEntry {
  std::string_view header;      ///< Under sabre/device/.
  std::string declarations;     ///< Put between the header and the entry point.
  std::string_view parameters;  ///< The type of the one parameter.
  std::string function;         ///< Called with that parameter.
  int threads = 0;
  int min_blocks = 1;  ///< Blocks that one multiprocessor must be able to hold.
};

/// The name of the entry point in every source made by `device_source`.
constexpr const char* entry_name = "sabre_kernel";

KernelSource device_source(std::string name, const KernelEntry& entry);

}  // namespace sabre
