#include "sabre/catalogue/families.h"

namespace sabre {

std::vector<const KernelFamily*> gpu_families() { return {}; }

}  // namespace sabre
