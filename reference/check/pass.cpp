#include "sabre/reference/check/pass.h"

#include "sabre/reference/memory/describe.h"
#include "sabre/reference/product/expected_output.h"

namespace sabre::reference {

int64_t Pass::bytes_needed(const Problem& problem, int64_t providers) {
  const auto [a, b, c, d] = problem.matrices();
  int64_t total = saturating_multiply(WideOperand::bytes_needed(make_view(d, nullptr)), providers);
  for (const Matrix& input : {a, b, c}) {
    total = saturating_add(total, StoredOperand::bytes_needed(input, problem.signature.kind, 1));
  }
  return total;
}

Pass::Pass(Setting& setting, const Recipe& recipe, uint64_t seed)
    : setting_(&setting), recipe_(recipe), seed_(seed) {
  build();
}

View Pass::input(size_t operand) const {
  if (inputs_[operand].is_void()) return {};
  return with_rows_in_order(inputs_[operand].view(), setting_->problem, operand);
}

void Pass::restore() {
  const std::vector<size_t> checksums = add_checksums();
  if (changed_input(checksums, setting_->ledger.collect())) build();
}

void Pass::build() {
  Setting& setting = *setting_;
  inputs_.clear();
  expected_.clear();
  const Problem& problem = setting.problem;
  for (const Matrix& matrix : {problem.a(), problem.b(), problem.c()}) {
    inputs_.emplace_back(setting.workbench.device(), matrix, problem.signature.kind, 1,
                         random_bits(seed_, inputs_.size()));
  }
  fill_inputs();

  const GemmViews views{input(0), input(1), input(2), setting.output.d().view()};
  for (const ReferenceProvider provider : setting.providers) {
    expected_.emplace(provider, expected_output(setting.workbench, provider, problem, views));
  }
  add_checksums();
  checksums_ = setting.ledger.collect();
}

void Pass::fill_inputs() const {
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const StoredOperand& input = inputs_[i];
    if (input.is_void()) continue;
    input.poison(nan_poison);
    const bool must_not_be_read = i == 2 && setting_->problem.beta == 0.0;
    if (must_not_be_read) continue;
    const View view = with_rows_in_order(input.memory_view(), setting_->problem, i);
    std::visit(
        [&]<class Data>(const Data& data) {
          reference::run(setting_->workbench, Fill<Data>{view, data});
        },
        recipe_.inputs.at(i));
  }
}

std::vector<size_t> Pass::add_checksums() const {
  std::vector<size_t> places;
  for (const StoredOperand& input : inputs_) {
    if (!input.is_void()) places.push_back(setting_->ledger.add(input.checksum()));
  }
  return places;
}

void Pass::run(const Plan& plan) const {
  const OutputMemory& output = setting_->output;
  plan.run({inputs_[0].argument(), inputs_[1].argument(), inputs_[2].argument(),
            output.d().argument(), output.workspace()},
           setting_->workbench.device().stream());
}

void Pass::run_afresh(const Plan& plan) const {
  setting_->output.prepare(plan, recipe_.poison);
  run(plan);
}

Pass::Inspection Pass::inspect(bool rounds_twice) const {
  Inspection inspection{.limits =
                            rounds_twice ? recipe_.limits_when_rounded_twice : recipe_.limits};
  for (const auto& [provider, expected] : expected_) {
    inspection.comparisons[provider] = setting_->ledger.add(
        Compare{setting_->output.d().view(), expected.packed, inspection.limits.tolerance});
  }
  inspection.strays = setting_->output.find_strays(setting_->ledger);
  inspection.checksums = add_checksums();
  return inspection;
}

std::optional<char> Pass::changed_input(const std::vector<size_t>& checksums,
                                        const std::vector<Tally>& tallies) const {
  for (size_t i = 0; i < checksums_.size(); ++i) {
    if (tallies[checksums[i]].checksum != checksums_[i].checksum) return "ABC"[i];
  }
  return {};
}

}  // namespace sabre::reference
