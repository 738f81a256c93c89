#include "sabre/catalogue/selection.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace sabre {
namespace {

void add_new(KernelList& kernels, const KernelList& more) {
  for (const KernelPointer& kernel : more) {
    const auto same_name = [&](const KernelPointer& other) {
      return other->description().name == kernel->description().name;
    };
    if (std::none_of(kernels.begin(), kernels.end(), same_name)) kernels.push_back(kernel);
  }
}

KernelList able(KernelList kernels, const Problem& problem, const Tuning& tuning) {
  std::erase_if(kernels, [&](const KernelPointer& kernel) {
    return kernel->supports(problem, tuning).has_value();
  });
  return kernels;
}

KernelList first(KernelList kernels, size_t count) {
  kernels.resize(std::min(kernels.size(), count));
  return kernels;
}

}  // namespace

Selection::Selection(std::vector<const KernelFamily*> families, const Target& target,
                     KernelFilter filter)
    : families_(std::move(families)), target_(target), filter_(std::move(filter)) {
  if (filter_.patterns.empty()) add_offers({});
  for (const NamePattern& pattern : filter_.patterns) add_offers(pattern);
}

void Selection::add_offers(const NamePattern& pattern) {
  Offers found = find_offers(families_, target_, filter_, pattern);
  const std::string subject =
      pattern.matches_everything() ? "the tile flags" : fmt::format("'{}'", pattern.text);
  if (found.offers.empty()) notes_.push_back(fmt::format("no kernel matches {}", subject));
  if (found.cut_short) {
    notes_.push_back(fmt::format(
        "more than {0} kernels match {1}; the first {0} are used. Narrow the choice to see others",
        max_built_kernels, subject));
  }
  for (Offer& offer : found.offers) {
    if (std::find(signatures_.begin(), signatures_.end(), offer.signature) == signatures_.end()) {
      signatures_.push_back(offer.signature);
    }
    offers_.push_back(std::move(offer));
  }
}

bool Selection::is_narrowed() const {
  const auto narrows = [](const NamePattern& pattern) { return !pattern.matches_everything(); };
  return filter_.tile != TileRequest{} ||
         std::any_of(filter_.patterns.begin(), filter_.patterns.end(), narrows);
}

KernelList Selection::preferred() const {
  KernelList kernels;
  for (const Offer& offer : offers_) {
    add_new(kernels, first(offer.shelves.front().kernels, offer.limit));
  }
  return kernels;
}

KernelList Selection::choose_from(const Offer& offer, const Problem& problem, const Tuning& tuning,
                                  std::vector<RefusedKernel>& refused) const {
  for (const auto& [family, kernels] : offer.shelves) {
    KernelList chosen;
    for (const KernelPointer& kernel : kernels) {
      if (Refusal reason = kernel->supports(problem, tuning)) {
        refused.push_back({kernel, std::move(*reason)});
      } else {
        chosen.push_back(kernel);
      }
    }
    const KernelDescription& best = kernels.front()->description();
    TileRequest request = offer.request;
    int alignment = request.alignment ? 1 : std::max(best.a.alignment, best.b.alignment);
    while (chosen.empty() && alignment > 1) {
      alignment /= 2;
      request.alignment = alignment;
      const KernelList built = family->build(offer.signature, target_, request);
      chosen = able(passing(built, filter_, offer.pattern), problem, tuning);
    }
    if (!chosen.empty()) return first(std::move(chosen), offer.limit);
  }
  return {};
}

KernelChoice Selection::choose(const Problem& problem, const Tuning& tuning) const {
  KernelChoice choice;
  for (const Offer& offer : offers_) {
    if (offer.signature != problem.signature) continue;
    add_new(choice.kernels, choose_from(offer, problem, tuning, choice.refused));
  }
  if (is_narrowed()) return choice;
  for (const KernelFamily* family : families_) {
    const KernelList specialists = passing(family->specialists(problem, target_), filter_, {});
    add_new(choice.kernels, able(specialists, problem, tuning));
  }
  return choice;
}

KernelChoice Selection::search_space(const Problem& problem, const Tuning& tuning) const {
  KernelChoice choice = choose(problem, tuning);
  if (is_narrowed()) return choice;
  KernelList space;
  for (const KernelFamily* family : families_) {
    add_new(space,
            able(passing(family->search_space(problem, target_), filter_, {}), problem, tuning));
  }
  if (!space.empty()) choice.kernels = std::move(space);
  return choice;
}

std::shared_ptr<const Selection> Selector::select(const KernelFilter& filter) {
  constexpr size_t capacity = 256;
  for (const auto& selection : recent_) {
    if (selection->filter() == filter) return selection;
  }
  if (recent_.size() == capacity) recent_.pop_back();
  return recent_.emplace_front(std::make_shared<Selection>(families_, target_, filter));
}

}  // namespace sabre
