#pragma once

#include <gtest/gtest.h>

#include "sabre/reference/workbench.h"
#include "sabre/runtime/gpus.h"

namespace sabre::support {

/// Skips without a GPU. The tests of one process share the GPU, and so its loaded kernels.
class GpuTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (list_gpus().empty()) GTEST_SKIP() << "this machine has no GPU";
  }

  static Workbench& workbench() {
    // Never destroyed: the driver may shut down before static objects do.
    static auto* const shared = new Workbench(*open_gpu(0).release());
    return *shared;
  }

  static OpenGpu& gpu() { return dynamic_cast<OpenGpu&>(workbench().device()); }
};

}  // namespace sabre::support
