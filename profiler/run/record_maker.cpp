#include "sabre/profiler/run/record_maker.h"

#include <utility>

namespace sabre {

NamedValue RecordMaker::show(size_t argument, const Problem& problem,
                             const Contender& contender) const {
  const Argument& entry = operation_.arguments[argument];
  const std::string& given = point_.values[argument];
  const Subject subject{problem, contender.kernel->description(), contender.tuning,
                        given.empty() ? entry.default_value : given};
  return {.name = entry.flag.name(),
          .text = entry.blank ? "" : entry.show(subject),
          .is_number = entry.flag.syntax == Syntax::integer};
}

void RecordMaker::clear_tile(Record& record) const {
  for (size_t column = 0; column < record.arguments.size(); ++column) {
    if (operation_.arguments[columns_.arguments()[column]].role == Role::tile) {
      record.arguments[column].text.clear();
    }
  }
}

Record RecordMaker::make(const Problem& problem, const Contender& contender,
                         Measurement measurement) const {
  const KernelDescription& kernel = contender.kernel->description();
  const Cost cost = operation_.cost(problem);
  Record record{.problem = point_.index + 1,
                .label = point_.grid.label,
                .provider = kernel.provider,
                .kind = operation_.name,
                .kernel = kernel.name,
                .bytes = cost.bytes,
                .flops = cost.flops,
                .measurement = std::move(measurement)};
  for (const size_t argument : columns_.arguments()) {
    record.arguments.push_back(show(argument, problem, contender));
  }
  if (record.is_vendors()) clear_tile(record);
  return record;
}

Record RecordMaker::make_winner(const Problem& problem, const Search& search) const {
  Record record = make(problem, search.winner->contender, search.winner->measurement);
  for (const auto& [contender, algorithm, ms] : search.screenings) {
    Candidate candidate{
        .kernel = contender.kernel->description().name, .algorithm = algorithm, .ms = ms};
    for (const size_t argument : columns_.arguments()) {
      if (operation_.arguments[argument].role != Role::knob) continue;
      candidate.knobs.push_back(show(argument, problem, contender));
    }
    record.search.push_back(std::move(candidate));
  }
  return record;
}

Record RecordMaker::make_lost_search(const Problem& problem, const Contender& any) const {
  Record record = make(problem, any);
  record.kernel = lost_search_name;
  clear_tile(record);
  return record;
}

}  // namespace sabre
