// Programmatic dependent launch. Both calls do nothing in a launch that is not dependent.
#pragma once

namespace sabre {

/// Returns when the previous launch has ended and its writes are visible.
__forceinline__ void wait_for_previous_launch() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Lets the next launch set itself up while this one runs.
__forceinline__ void allow_next_launch() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

}  // namespace sabre
