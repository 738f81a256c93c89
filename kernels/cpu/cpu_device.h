#pragma once

#include "sabre/core/device.h"

namespace sabre {

/// The host's processor and memory. Its target has one "multiprocessor" for each OpenMP thread.
class CpuDevice final : public Device {
 public:
  CpuDevice();

  std::string name() const override;
  const Target& target() const override { return target_; }
  Stream stream() const override { return nullptr; }

  int64_t free_bytes() const override;
  Buffer allocate(size_t bytes) override;
  void set_bytes(void* to, uint8_t value, size_t bytes) override;
  void copy(void* to, const void* from, size_t bytes) override;
  void upload(void* to, const void* from, size_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { copy(to, from, bytes); }
  void synchronize() override {}

 private:
  Target target_;
};

}  // namespace sabre
