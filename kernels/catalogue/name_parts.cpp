#include "sabre/catalogue/name_parts.h"

#include <fmt/core.h>

namespace sabre {

const char* operation_word(ProblemKind kind) {
  if (!is_planar(kind)) return "gemm";
  return is_pointer_array(kind) ? "gemm_planar_complex_array" : "gemm_planar_complex";
}

std::string type_words(const Signature& signature) {
  const auto word = [](NumericType type) { return traits(type).kernel_name; };
  return fmt::format("{}_{}_{}_{}_{}", word(signature.a.element), word(signature.b.element),
                     word(signature.accumulator), word(signature.c.element),
                     word(signature.d.element));
}

const char* layout_letters(const MatrixFormat& format) {
  if (!format.conjugate) return traits(format.layout).kernel_name;
  return format.layout == Layout::column ? "c" : "h";
}

}  // namespace sabre
