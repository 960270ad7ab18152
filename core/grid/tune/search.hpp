// Which schedule to try next. It starts from seeds and climbs from the best that have been
// measured, expecting a move to do again what it did elsewhere. Many tries may be under way at
// once.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "codegen/schedule/schedule.hpp"

namespace kernport::grid {

// A plain schedule is a fusion of one step.
using Choice = codegen::Fusion;

struct Proposal {
  Choice choice;
  double estimate = 1;  // of a step's time, on any scale that all proposals share
  double seconds_to_compile = 0;
  int move = 0;               // which way it differs from its parent; likelier ones first
  double parent_seconds = 0;  // 0 for a seed
  double parent_estimate = 1;
};

class Search {
 public:
  // Each with its `move`, which means the same for every parent.
  using Neighbours = std::function<std::vector<Proposal>()>;

  // The most promising first.
  explicit Search(std::vector<Proposal> seeds) : seeds_(std::move(seeds)) {}

  // Nothing if no untried schedule is both promising and that quick to compile, as yet.
  std::optional<Proposal> next(double seconds_to_compile);
  // `neighbours` is called if and when this is among the best.
  void record(const Proposal& proposal, double seconds, Neighbours neighbours);
  void record_failure(const Proposal& proposal);

 private:
  struct Measured {
    double estimate;
    Neighbours neighbours;  // empty once they are on the frontier
  };

  void widen_frontier();
  double expected_seconds(const Proposal& proposal) const;
  std::optional<Proposal> next_seed(double seconds_to_compile);
  std::optional<Proposal> next_neighbour(double seconds_to_compile);

  std::vector<Proposal> seeds_;
  std::vector<Proposal> frontier_;
  std::set<Choice> tried_;
  std::multimap<double, Measured> measured_;  // by seconds
  std::map<int, double> effects_;             // by move: the factor on the time when last made
  int since_gain_ = 0;
};

}  // namespace kernport::grid
