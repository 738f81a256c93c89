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
      ".alignment = {}}};\n",
      initializer(config.signature), initializer(shape),
      via == NumericType::none ? "none" : name(via), gaussian, initializer(config.tile),
      initializer(config.warps), config.stages, config.alignment);
}

std::string opcode_declaration(const Config& config) {
  const Instruction& instruction = config.instruction;
  const auto part = [](NumericType type) { return traits(traits(type).part).kernel_name; };
  const auto input = [&](const MatrixFormat& format) {
    return part(instruction.input(format.element));
  };
  const char* sum = part(config.signature.accumulator);
  return fmt::format(
      "struct Opcode {{ static constexpr char text[] = "
      "\"mma.sync.aligned.m{}n{}k{}.row.col.{}.{}.{}.{}\"; }};\n",
      instruction.shape.m, instruction.shape.n, instruction.shape.k, sum, input(config.signature.a),
      input(config.signature.b), sum);
}

}  // namespace

KernelSource kernel_source(const Config& config, int resident_blocks) {
  const bool simt = config.instruction.is_simt();
  const char* warp = simt ? "SimtWarp<config>" : "MmaWarp<config, Opcode>";
  return device_source(
      kernel_name(config),
      {.header = simt ? "simt/simt_warp.cuh" : "mma/mma_warp.cuh",
       .declarations = config_declaration(config) + (simt ? "" : opcode_declaration(config)),
       .parameters = "multistage::Params",
       .function = fmt::format("multistage::gemm<config, multistage::{}>", warp),
       .threads = config.threads(),
       .min_blocks = resident_blocks});
}

}  // namespace sabre::multistage
