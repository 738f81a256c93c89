#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "sabre/core/kernel.h"
#include "sabre/reference/check/output_memory.h"
#include "sabre/reference/check/recipes.h"
#include "sabre/reference/check/terms.h"
#include "sabre/reference/jobs.h"
#include "sabre/reference/memory/wide_operand.h"

namespace sabre::reference {

/// What the passes of one problem share.
struct Setting {
  Workbench& workbench;
  Problem problem;
  std::vector<ReferenceProvider> providers;
  OutputMemory output;
  Ledger ledger;
  int64_t reached_values = reached_value_count(problem);
};

/// One set of inputs on the device, with the output that each provider expects of them.
class Pass {
 public:
  /// Of one pass, while its references are not being computed.
  static int64_t bytes_needed(const Problem& problem, int64_t providers);
  /// The jobs that `inspect` adds to the ledger, at most.
  static int64_t tallies_needed(int64_t providers) { return providers + 5; }

  /// The ledger must be empty.
  Pass(Setting& setting, const Recipe& recipe, uint64_t seed);

  const Recipe& recipe() const { return recipe_; }
  /// A, B or C, as a kernel sees it; a void one has no rows.
  View input(size_t operand) const;
  const Packed& expected(ReferenceProvider provider) const { return expected_.at(provider).packed; }

  /// Runs a plan into the output memory as it stands.
  void run(const Plan& plan) const;
  /// Poisons the output memory first.
  void run_afresh(const Plan& plan) const;

  /// The limits that were applied, and the places of the results in the ledger.
  struct Inspection {
    Limits limits;
    std::map<ReferenceProvider, size_t> comparisons;
    OutputMemory::Strays strays;
    std::vector<size_t> checksums;
  };

  /// Enqueues every check of what a run left.
  Inspection inspect(bool rounds_twice) const;

  /// 'A', 'B' or 'C', if a run wrote to that input or its guards.
  std::optional<char> changed_input(const std::vector<size_t>& checksums,
                                    const std::vector<Tally>& tallies) const;

  /// Builds the pass again if its inputs have been written. The ledger must be empty.
  void restore();

 private:
  void build();
  void fill_inputs() const;
  std::vector<size_t> add_checksums() const;

  Setting* setting_;
  Recipe recipe_;
  uint64_t seed_;
  std::vector<StoredOperand> inputs_;
  std::map<ReferenceProvider, WideOperand> expected_;
  std::vector<Tally> checksums_;
};

}  // namespace sabre::reference
