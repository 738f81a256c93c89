#include "sabre/reference/product/expected_output.h"

#include "sabre/reference/jobs.h"
#include "sabre/reference/product/convolver.h"
#include "sabre/reference/product/multiplier.h"
#include "sabre/reference/shared/expectation.h"

namespace sabre::reference {
namespace {

/// Adds the product of each part of A with each part of B.
void add_products(Workbench& workbench, ReferenceProvider provider, const Problem& problem,
                  const Product& whole) {
  const Signature& signature = problem.signature;
  const auto add = [&](int a_part, int b_part, int sum_part, double sign) {
    const Product real{whole.a.part(a_part), whole.b.part(b_part), whole.sum.part(sum_part), sign};
    if (is_convolution(signature.kind)) {
      workbench.convolver(provider).add(
          {signature.kind, problem.geometry(), real.a.data, real.b.data, real.sum.data, sign});
    } else {
      workbench.multiplier(provider).add(with_column_major_sum(real));
    }
  };
  add(0, 0, 0, 1);
  if (!is_complex(signature)) return;
  const double a_sign = signature.a.conjugate ? -1 : 1;
  const double b_sign = signature.b.conjugate ? -1 : 1;
  add(1, 1, 0, -a_sign * b_sign);
  add(1, 0, 1, a_sign);
  add(0, 1, 1, b_sign);
}

}  // namespace

Scalar bound_scalar(Scalar value, const Signature& signature) {
  if (epilogue_type(signature) != NumericType::f32) return value;
  return {static_cast<float>(value.real()), static_cast<float>(value.imag())};
}

WideOperand expected_output(Workbench& workbench, ReferenceProvider provider,
                            const Problem& problem, const GemmViews& views) {
  const Signature& signature = problem.signature;
  WideOperand result(workbench.device(), views.d);
  workbench.device().set_bytes(result.packed.data, 0, WideOperand::bytes_needed(views.d));
  const WideOperand a = widen(workbench, views.a);
  const WideOperand b = widen(workbench, views.b);
  add_products(workbench, provider, problem, {a.packed, b.packed, result.packed});

  const Scalar alpha = bound_scalar(problem.alpha, signature);
  const Scalar beta = bound_scalar(problem.beta, signature);
  run(workbench, ApplyScalars{.sums = result.packed,
                              .c = views.c,
                              .d = views.d,
                              .alpha = {alpha.real(), alpha.imag()},
                              .beta = {beta.real(), beta.imag()},
                              .integer_sums = is_integer(signature.accumulator)});
  return result;
}

}  // namespace sabre::reference
