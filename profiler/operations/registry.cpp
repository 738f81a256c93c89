#include "sabre/profiler/operations/registry.h"

#include <fmt/core.h>

#include "sabre/profiler/arguments/text.h"
#include "sabre/profiler/arguments/values.h"
#include "sabre/profiler/operations/gemm.h"

namespace sabre {

std::vector<const Operation*> operations() { return {&gemm_operation()}; }

std::string kind_name(std::string_view spelling) {
  const std::vector<std::string_view> kinds = {"gemm",
                                               "block_scaled_gemm|BlockScaledGemm",
                                               "blockwise_gemm|BlockwiseGemm",
                                               "spgemm|SparseGemm",
                                               "conv2d",
                                               "conv3d",
                                               "rank_k|RankK",
                                               "rank_2k|Rank2K",
                                               "trmm",
                                               "symm",
                                               "grouped_gemm|GroupedGemm"};
  return enum_text(parse_word(spelling, kinds), kinds);
}

const Operation& find_operation(std::string_view spelling) {
  const std::string name = kind_name(spelling);
  std::vector<std::string> available;
  for (const Operation* operation : operations()) {
    if (operation->name == name) return *operation;
    available.push_back(operation->name);
  }
  if (name == "block_scaled_gemm") {
    throw InputError(
        "block_scaled_gemm needs Blackwell tensor cores, for which there are no kernels");
  }
  throw InputError(fmt::format("{} is not implemented yet; use {}", name, alternatives(available)));
}

}  // namespace sabre
