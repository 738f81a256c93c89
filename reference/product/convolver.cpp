#include "sabre/reference/product/convolver.h"

#include "sabre/reference/product/unfolding_convolver.h"

namespace sabre::reference {

bool can_convolve(ReferenceProvider provider, const GemmProblem& /*problem*/,
                  const Target& target) {
  switch (provider) {
    case ReferenceProvider::host: return true;
    case ReferenceProvider::device: return target.is_gpu();
    default: return false;
  }
}

std::unique_ptr<Convolver> make_convolver(ReferenceProvider provider, Workbench& workbench) {
  return make_unfolding_convolver(workbench, workbench.multiplier(provider));
}

}  // namespace sabre::reference
