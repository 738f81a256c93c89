// Which kernels run: a filter is resolved once into a Selection, which then serves each problem.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "sabre/catalogue/kernel_filter.h"
#include "sabre/catalogue/offers.h"

namespace sabre {

struct RefusedKernel {
  KernelPointer kernel;
  std::string reason;
};

struct KernelChoice {
  KernelList kernels;
  std::vector<RefusedKernel> refused;  ///< They match the filter, but cannot run the problem.
};

/// The kernels of some families that pass a filter.
class Selection {
 public:
  /// The families are in order of preference, and outlive the selection.
  Selection(std::vector<const KernelFamily*> families, const Target& target, KernelFilter filter);

  const KernelFilter& filter() const { return filter_; }
  /// Those that have a kernel; empty when nothing matches.
  const std::vector<Signature>& signatures() const { return signatures_; }
  /// About patterns that match too much, or nothing.
  const std::vector<std::string>& notes() const { return notes_; }
  /// The kernels that run when a problem suits them all.
  KernelList preferred() const;

  /// The kernels to run on a valid problem: those of the first family that can, at the best
  /// alignment that can, and any specialists in its shape.
  KernelChoice choose(const Problem& problem, const Tuning& tuning) const;
  /// The kernels of all families that could be the fastest on a valid problem.
  KernelChoice search_space(const Problem& problem, const Tuning& tuning) const;

 private:
  void add_offers(const NamePattern& pattern);
  KernelList choose_from(const Offer& offer, const Problem& problem, const Tuning& tuning,
                         std::vector<RefusedKernel>& refused) const;
  bool is_narrowed() const;

  std::vector<const KernelFamily*> families_;
  Target target_;
  KernelFilter filter_;
  std::vector<Offer> offers_;
  std::vector<Signature> signatures_;
  std::vector<std::string> notes_;
};

/// Makes selections and remembers the recent ones, since a sweep asks for the same few again.
class Selector {
 public:
  Selector(std::vector<const KernelFamily*> families, const Target& target)
      : families_(std::move(families)), target_(target) {}

  const Target& target() const { return target_; }
  std::shared_ptr<const Selection> select(const KernelFilter& filter);

 private:
  std::vector<const KernelFamily*> families_;
  Target target_;
  std::deque<std::shared_ptr<const Selection>> recent_;
};

}  // namespace sabre
