#include "sabre/catalogue/families.h"

#include "sabre/catalogue/wgmma/family.h"

namespace sabre {

std::vector<const KernelFamily*> gpu_families() { return {&wgmma_family()}; }

}  // namespace sabre
