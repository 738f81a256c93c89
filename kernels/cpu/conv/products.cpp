#include "sabre/cpu/conv/products.h"

#include <utility>

#include "sabre/cpu/gemm/arithmetic.h"
#include "sabre/device/conv/residue.h"

namespace sabre::cpu {
namespace {

/// How the three tensors are walked along one axis.
struct AxisWalk {
  WindowAxis activation;
  WindowAxis filter;
  WindowAxis output;
};

/// The filter's elements as taps if they lie beside its channels in the product, else as places.
WindowAxis filter_axis(const ConvAxis& axis, bool as_taps) {
  return {.extent = axis.filter,
          .places = as_taps ? 1 : axis.filter,
          .taps = as_taps ? axis.filter : 1};
}

/// For fprop and wgrad: each output, with the inputs under the filter's elements.
AxisWalk walk_outputs(const ConvAxis& axis, bool flipped, bool depthwise) {
  const int64_t span = int64_t{axis.filter - 1} * axis.dilation;
  return {.activation = {.extent = axis.input,
                         .first = (flipped ? span : 0) - axis.pad,
                         .places = axis.output,
                         .place_step = axis.stride,
                         .taps = axis.filter,
                         .tap_step = flipped ? -axis.dilation : axis.dilation},
          .filter = filter_axis(axis, !depthwise),
          .output = {.extent = axis.output, .places = axis.output}};
}

/// For dgrad: the inputs of one residue, with the outputs that reach them.
AxisWalk walk_residue(const ConvAxis& axis, bool flipped, int index) {
  conv::Residue residue = conv::residue_of(axis, flipped, index);
  if (residue.taps == 0) {
    // The result is still written: one tap outside both tensors gives it zeros to sum.
    residue = {
        .positions = residue.positions, .taps = 1, .first_element = -1, .first_shift = axis.output};
  }
  return {.activation = {.extent = axis.input,
                         .first = index,
                         .places = residue.positions,
                         .place_step = axis.stride},
          .filter = {.extent = axis.filter,
                     .first = residue.first_element,
                     .places = residue.taps,
                     .place_step = residue.element_step},
          .output = {.extent = axis.output,
                     .first = residue.first_shift,
                     .places = residue.positions,
                     .taps = residue.taps,
                     .tap_step = -residue.shift_step}};
}

using Walks = std::array<AxisWalk, ConvGeometry::rank>;

Window window_of(const Problem& problem, size_t operand, const Walks& walks, bool depthwise) {
  const ConvGeometry& geometry = problem.geometry();
  const int groups = depthwise ? 1 : geometry.groups;
  const ConvTensor tensor = tensor_of(problem.signature.kind, operand);
  Window window{.tensor = problem.matrices().at(operand), .items = geometry.n};
  WindowAxis AxisWalk::*walk = &AxisWalk::activation;
  window.channels = geometry.c / groups;
  if (tensor == ConvTensor::output) {
    walk = &AxisWalk::output;
    window.channels = geometry.k / groups;
  } else if (tensor == ConvTensor::filter) {
    walk = &AxisWalk::filter;
    window.items = geometry.k / groups;
    window.channels = geometry.group_c();
    window.is_filter = true;
  }
  for (size_t i = 0; i < walks.size(); ++i) window.axes.at(i) = walks[i].*walk;
  return window;
}

WindowProduct product_of(const Problem& problem, const Walks& walks, bool depthwise) {
  const ProblemKind direction = problem.signature.kind;
  WindowProduct product{.left = window_of(problem, 1, walks, depthwise),
                        .right = window_of(problem, 0, walks, depthwise),
                        .result = window_of(problem, 3, walks, depthwise)};
  auto& [left, right, result, size] = product;
  left.tensor = as_loaded(left.tensor, problem.signature.math);
  right.tensor = as_loaded(right.tensor, problem.signature.math);
  left.places_are_rows = direction == ProblemKind::fprop && !depthwise;
  right.places_are_rows = direction != ProblemKind::wgrad;
  size = {result.taps() * result.channels, result.places(),
          right.places_are_rows ? right.taps() * right.channels : right.places()};
  // Of the zeros of a residue that nothing reaches, one is enough.
  const auto is_outside = [](const WindowAxis& axis) { return axis.first < 0; };
  if (left.is_filter && std::any_of(left.axes.begin(), left.axes.end(), is_outside)) size.k = 1;
  return product;
}

}  // namespace

std::vector<WindowProduct> window_products(const Problem& problem, bool depthwise) {
  const ConvGeometry& geometry = problem.geometry();
  const bool is_dgrad = problem.signature.kind == ProblemKind::dgrad;
  std::vector<Walks> all(1);
  for (size_t i = 0; i < ConvGeometry::rank; ++i) {
    const ConvAxis& axis = geometry.axes[i];
    const int residues = is_dgrad ? std::min(axis.stride, axis.input) : 1;
    for (Walks walks : std::exchange(all, {})) {
      for (int residue = 0; residue < residues; ++residue) {
        walks[i] = is_dgrad ? walk_residue(axis, geometry.flipped, residue)
                            : walk_outputs(axis, geometry.flipped, depthwise);
        all.push_back(walks);
      }
    }
  }
  std::vector<WindowProduct> products;
  products.reserve(all.size());
  for (const Walks& walks : all) products.push_back(product_of(problem, walks, depthwise));
  return products;
}

}  // namespace sabre::cpu
