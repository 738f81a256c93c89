#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace sabre {

/// What kernels are chosen for. It can be made up without the hardware, to list or compile them.
struct Target {
  int compute_capability = 0;  ///< 90 for an H100; 0 for the CPU.
  int sm_count = 1;            ///< Multiprocessors, or CPU threads.
  int64_t cache_bytes = 0;     ///< Of the last-level cache.
  int shared_bytes = 0;        ///< The most shared memory that one block may use.

  bool is_gpu() const { return compute_capability > 0; }
};

/// A `cudaStream_t`; null on the CPU, where work is done when the call returns.
using Stream = void*;

/// Memory of a device, aligned to 256 bytes.
using Buffer = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

/// A processor and its memory. All work is ordered on one stream. Failures throw DeviceError.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual const Target& target() const = 0;
  virtual Stream stream() const = 0;

  virtual int64_t free_bytes() const = 0;
  virtual Buffer allocate(size_t bytes) = 0;
  virtual void set_bytes(void* to, uint8_t value, size_t bytes) = 0;
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  /// Copies from host memory, which may be reused on return.
  virtual void upload(void* to, const void* from, size_t bytes) = 0;
  /// Copies to host memory, after all earlier work.
  virtual void download(void* to, const void* from, size_t bytes) = 0;
  virtual void synchronize() = 0;
};

}  // namespace sabre
