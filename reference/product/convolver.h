// For a convolution a provider supplies one thing: the real convolution of packed, channels-last
// f64 tensors. That serves every type and layout, since the operands are widened to those first.
#pragma once

#include <memory>

#include "sabre/core/problem.h"
#include "sabre/reference/workbench.h"

namespace sabre::reference {

/// sum += sign * (the convolution of a and b). `tensor_of` says which tensor each of them is.
struct Convolution {
  ProblemKind direction = ProblemKind::fprop;
  ConvGeometry geometry;
  double* a = nullptr;
  double* b = nullptr;
  double* sum = nullptr;
  double sign = 1;
};

class Convolver {
 public:
  virtual ~Convolver() = default;

  /// Enqueues a convolution whose tensors are on the device.
  virtual void add(const Convolution& convolution) = 0;
};

/// Whether a provider takes this convolution on this target, in this build.
bool can_convolve(ReferenceProvider provider, const Problem& problem, const Target& target);

std::unique_ptr<Convolver> make_convolver(ReferenceProvider provider, Workbench& workbench);

}  // namespace sabre::reference
