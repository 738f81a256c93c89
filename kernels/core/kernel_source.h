#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sabre {

/// A header compiled into the program as text, under the name by which it is included.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

/// One translation unit for NVRTC. Its entry points are `extern "C"`.
struct KernelSource {
  std::string name;  ///< For messages only; it is no part of the cache key.
  std::string text;
  std::span<const EmbeddedFile> headers;
};

}  // namespace sabre
