#pragma once

#include <vector>

#include "sabre/profiler/measure/trial.h"

namespace sabre {

/// The entrants that compete for one row.
class Field {
 public:
  Field(Trial& trial, std::vector<Entrant> entrants);

  /// Sorts the entrants by speed, spending the most time on those that might be the fastest.
  void rank();

  /// The first entrant that is not wrong, verifying as few as it can. Null if there is none.
  Entrant* leader();

  /// Every entrant that is out is listed.
  Search our_result();
  /// The entrants are algorithms of one library, which gets one row.
  Search vendor_result();

 private:
  void sort_through(Entrant& last);
  void screen_leaders(size_t most, double margin, Purpose purpose);

  Trial& trial_;
  std::vector<Entrant> entrants_;
};

}  // namespace sabre
