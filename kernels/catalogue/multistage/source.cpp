#include "sabre/catalogue/multistage/source.h"

#include <string>

#include <fmt/core.h>

#include "sabre/catalogue/device_source.h"
#include "sabre/catalogue/multistage/names.h"

namespace sabre::multistage {
namespace {

std::string config_declaration(const Config& config) {
  const auto& [shape, via, gaussian] = config.instruction;
  return fmt::format(
      "constexpr multistage::Config config{{.signature = {}, "
      ".instruction = {{{}, NumericType::{}, {}}}, .tile = {}, .warps = {}, .stages = {}, "
      ".alignment = {}, .unity_stride = {}}};\n",
      initializer(config.signature), initializer(shape),
      via == NumericType::none ? "none" : name(via), gaussian, initializer(config.tile),
      initializer(config.warps), config.stages, config.alignment, config.unity_stride);
}

std::string opcode(const Config& config) {
  const auto part = [](NumericType type) { return traits(traits(type).part).kernel_name; };
  const auto& [m, n, k] = config.instruction.shape;
  return fmt::format("mma.sync.aligned.m{0}n{1}k{2}.row.col.{3}.{4}.{5}.{3}", m, n, k,
                     part(config.signature.accumulator),
                     part(config.instruction.input(config.signature.a.element)),
                     part(config.instruction.input(config.signature.b.element)));
}

/// The registers of one matrix of an instruction, as an asm statement lists them.
struct OperandList {
  int end = 0;  ///< The number of the next operand.
  std::string slots;
  std::string bindings;

  OperandList(char array, int elements, NumericType type, int first) {
    const int element_bits = bits(traits(type).part);
    end = first + elements / warp_size * element_bits / larger(32, element_bits);
    for (int i = first; i < end; ++i) {
      const char* separator = i == first ? "" : ", ";
      slots += fmt::format("{}%{}", separator, i);
      bindings += fmt::format(R"({}"{}{}"({}[{}]))", separator, array == 'd' ? "+" : "",
                              element_bits == 64 ? 'd' : 'r', array, i - first);
    }
  }
};

/// An asm statement has a fixed list of operands, so each instruction needs a wrapper of its own.
std::string mma_wrapper(const Config& config) {
  const auto& [m, n, k] = config.instruction.shape;
  const NumericType input = config.instruction.input(config.signature.a.element);
  const OperandList d('d', m * n, config.signature.accumulator, 0);
  const OperandList a('a', m * k, input, d.end);
  const OperandList b('b', n * k, input, a.end);
  return fmt::format(
      R"(struct Mma {{
  template <class Register>
  static __forceinline__ void issue(Register* d, const Register* a, const Register* b) {{
    asm volatile("{0} {{{1}}}, {{{2}}}, {{{3}}}, {{{1}}};" : {4} : {5}, {6});
  }}
}};)",
      opcode(config), d.slots, a.slots, b.slots, d.bindings, a.bindings, b.bindings);
}

}  // namespace

KernelSource kernel_source(const Config& config, int resident_blocks, bool split) {
  const bool simt = config.instruction.is_simt();
  const char* warp = simt ? "SimtWarp<config>" : "MmaWarp<config, Mma>";
  return device_source(
      kernel_name(config),
      {.header = simt ? "simt/simt_warp.cuh" : "mma/mma_warp.cuh",
       .declarations = config_declaration(config) + (simt ? "" : mma_wrapper(config)),
       .parameters =
           is_convolution(config.signature.kind) ? "multistage::ConvParams" : "multistage::Params",
       .function = fmt::format("multistage::gemm<config, multistage::{}, {}>", warp, split),
       .threads = config.threads(),
       .min_blocks = resident_blocks});
}

}  // namespace sabre::multistage
