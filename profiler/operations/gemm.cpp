#include "sabre/profiler/operations/gemm.h"

#include <fmt/core.h>

#include "sabre/core/signature_rules.h"
#include "sabre/profiler/arguments/text.h"
#include "sabre/profiler/arguments/values.h"
#include "sabre/profiler/operations/shared_arguments.h"
#include "sabre/profiler/operations/tensor_syntax.h"

namespace sabre {
namespace {

using Text = std::string_view;

struct Dimensions {
  GemmCoord size;
  int64_t batch_count = 0;
  std::array<Strides, 4> strides;
};

struct GemmRequest : Request, Dimensions {};

using GemmTable = ArgumentTable<GemmRequest>;

struct Operand {
  size_t index;
  char upper;
  char lower;
  OperandFilter SignatureFilter::*filter;
  const char* help;
};

constexpr std::array<Operand, 4> operands = {{
    {0, 'A', 'a', &SignatureFilter::a, "type[:layout[:ld]] of the m by k input"},
    {1, 'B', 'b', &SignatureFilter::b, "The same of the k by n input"},
    {2, 'C', 'c', &SignatureFilter::c, "The same of the m by n addend; void for none"},
    {3, 'D', 'd', &SignatureFilter::d, "The same of the output; C's by default"},
}};

/// In the order in which a tensor lists its strides.
constexpr std::array stride_fields = {&Strides::ld, &Strides::batch, &Strides::imag};

void add_kind(GemmTable& table) {
  table.add({.flag = {"gemm_kind", Syntax::text,
                      "universal, array, planar_complex or planar_complex_array"},
             .role = Role::variant,
             .default_value = "universal",
             .show = [](const Subject& s) { return name(s.problem.signature.kind); }},
            [](GemmRequest& request, Text value) {
              request.filter.signature.kind = parse_enum<ProblemKind>(
                  value,
                  {"universal|gemm|batched", "array", "planar_complex", "planar_complex_array"});
            });
}

void add_extent(GemmTable& table, char letter, const char* help, int64_t GemmCoord::*extent) {
  table.add(
      {.flag = {fmt::format("{0}|problem-size::{0}", letter), Syntax::integer, help},
       .role = Role::extent,
       .default_value = "1024",
       .show = [=](const Subject& s) { return std::to_string(s.problem.size().*extent); }},
      [=](GemmRequest& request, Text value) { request.size.*extent = parse_integer(value, 0); });
}

void add_tensor(GemmTable& table, const Operand& operand) {
  const auto show = [=](const Subject& s) {
    std::string text = name(s.problem.matrices().at(operand.index).format);
    const std::vector<Text> fields = split(s.given, ':');
    for (size_t i = 2; i < fields.size(); ++i) text.append(":").append(fields[i]);
    return text;
  };
  const auto read = [=](GemmRequest& request, Text value) {
    const TensorValue tensor = parse_tensor(value, request.unavailable);
    if (tensor.strides.size() > stride_fields.size()) {
      throw InputError("a matrix has at most three strides: ld, batch and imaginary plane");
    }
    request.filter.signature.*operand.filter = tensor.filter;
    for (size_t i = 0; i < tensor.strides.size(); ++i) {
      request.strides.at(operand.index).*stride_fields.at(i) = tensor.strides[i];
    }
  };
  table.add({.flag = {std::string(1, operand.upper), Syntax::text, operand.help},
             .role = Role::operand,
             .show = show},
            read);
}

void add_batch_count(GemmTable& table) {
  table.add(
      {.flag = {"batch_count|batch-count", Syntax::integer, "Products in the batch"},
       .default_value = "1",
       .show = [](const Subject& s) { return std::to_string(s.problem.batch_count); }},
      [](GemmRequest& request, Text value) { request.batch_count = parse_integer(value, 0); });
}

void add_stride(GemmTable& table, const Operand& operand, const std::string& name, const char* help,
                std::optional<int64_t> Strides::*wanted, int64_t Matrix::*actual) {
  const auto show = [=](const Subject& s) {
    const Matrix matrix = s.problem.matrices().at(operand.index);
    const bool applies = actual != &Matrix::imag_stride || matrix.planes > 1;
    return applies ? std::to_string(matrix.*actual) : "";
  };
  const auto read = [=](GemmRequest& request, Text value) {
    std::optional<int64_t>& stride = request.strides.at(operand.index).*wanted;
    const int64_t given = parse_integer(value, 0);
    if (stride && *stride != given) {
      throw InputError(fmt::format("--{}={} contradicts the stride {} in --{}", name, given,
                                   *stride, operand.upper));
    }
    stride = given;
  };
  table.add(
      {.flag = {name, Syntax::integer,
                fmt::format("Elements between {} of {}; packed by default", help, operand.upper)},
       .added = true,
       .show = show},
      read);
}

void add_strides(GemmTable& table) {
  for (const Operand& x : operands) {
    add_stride(table, x, fmt::format("ld{}", x.lower), "rows or columns", &Strides::ld,
               &Matrix::ld);
  }
  for (const Operand& x : operands) {
    add_stride(table, x, fmt::format("batched_stride_{}", x.upper), "batches", &Strides::batch,
               &Matrix::batch_stride);
  }
  for (const Operand& x : operands) {
    add_stride(table, x, fmt::format("imag_stride_{}", x.upper), "the planes", &Strides::imag,
               &Matrix::imag_stride);
  }
}

void add_transform(GemmTable& table, const Operand& operand) {
  const auto show = [=](const Subject& s) {
    return s.problem.matrices().at(operand.index).format.conjugate ? "conjugate" : "none";
  };
  table.add(
      {.flag = {fmt::format("transform_{}", operand.upper), Syntax::text, "none or conjugate"},
       .role = Role::variant,
       .added = true,
       .show = show},
      [=](GemmRequest& request, Text value) {
        (request.filter.signature.*operand.filter).conjugate =
            parse_word(value, {"none", "conjugate|conj"}) == 1;
      });
}

void add_fast_accum(GemmTable& table) {
  const auto show = [](const Subject& s) {
    return boolean_text(s.problem.signature.math == MathMode::fast_accum);
  };
  table.add({.flag = {"fast_accum", Syntax::boolean, "Keep fp8 sums in the tensor cores"},
             .role = Role::variant,
             .added = true,
             .show = show},
            [](GemmRequest& request, Text value) {
              request.filter.signature.math =
                  parse_boolean(value) ? MathMode::fast_accum : MathMode::standard;
            });
}

GemmTable gemm_arguments() {
  GemmTable table;
  add_kind(table);
  add_extent(table, 'm', "Rows of A, C and D", &GemmCoord::m);
  add_extent(table, 'n', "Columns of B, C and D", &GemmCoord::n);
  add_extent(table, 'k', "Columns of A and rows of B", &GemmCoord::k);
  for (const Operand& operand : operands) add_tensor(table, operand);
  table.add(scalar_arguments());
  table.add(split_k_arguments());
  add_batch_count(table);
  table.add(raster_order_argument());
  table.add(runtime_datatype_arguments());
  table.add(use_pdl_argument());
  table.add(
      echoed_argument({"enable_sm90_mixed_dtype_shuffle_test|enable-sm90-mixed-dtype-shuffle-test",
                       Syntax::boolean, "Only shown: no kernel needs shuffled weights"},
                      "false", [](Text value) { return boolean_text(parse_boolean(value)); }));
  table.add(swizzle_size_argument());
  add_strides(table);
  add_transform(table, operands[0]);
  add_transform(table, operands[1]);
  add_fast_accum(table);
  table.add(tile_arguments());
  return table;
}

Problem shaped_problem(const Dimensions& given, const Signature& signature) {
  for (const Operand& operand : operands) {
    if (given.strides.at(operand.index).imag && !is_planar(signature.kind)) {
      throw InputError(fmt::format("--imag_stride_{} needs a planar --gemm_kind", operand.upper));
    }
  }
  return make_gemm_problem(signature, given.size, given.batch_count, given.strides);
}

/// CUTLASS's formulas, which size the output by C. A void C leaves it to D.
Cost gemm_cost(const Problem& problem) {
  const Signature& signature = problem.signature;
  const auto [m, n, k] = problem.size();
  const int planes = is_planar(signature.kind) ? 2 : 1;
  const auto bytes = [&](NumericType type, int64_t rows, int64_t columns) {
    return saturating_multiply(bits(type) * rows / 8 * planes, columns);
  };
  const MatrixFormat& output = signature.c.element == NumericType::none ? signature.d : signature.c;
  const int64_t input_bytes =
      saturating_add(bytes(signature.a.element, m, k), bytes(signature.b.element, n, k));
  const int64_t output_bytes = bytes(output.element, m, problem.beta == 0.0 ? n : 2 * n);
  const int64_t flops_per_output = 2 * (k + 1) * (is_complex(signature) ? 4 : 1);
  return {
      .bytes = saturating_multiply(saturating_add(input_bytes, output_bytes), problem.batch_count),
      .flops =
          saturating_multiply(saturating_multiply(m * n, flops_per_output), problem.batch_count)};
}

Request read_request(const GemmTable& table, const ArgumentValues& point) {
  GemmRequest request = table.read(point);
  request.shape = [given = Dimensions(request)](const Signature& signature) {
    return shaped_problem(given, signature);
  };
  return {std::move(request)};
}

}  // namespace

const Operation& gemm_operation() {
  static const GemmTable table = gemm_arguments();
  static const Operation operation = {
      .name = "gemm",
      .description = "D = alpha * A * B + beta * C",
      .arguments = table.arguments(),
      .read = [](const ArgumentValues& point) { return read_request(table, point); },
      .cost = gemm_cost};
  return operation;
}

}  // namespace sabre
