#include "grid/tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kernport::grid {
namespace {

constexpr std::size_t opening_seeds = 4;
constexpr std::size_t seed_interval = 4;  // after those, one try in so many
constexpr int parents = 5;
constexpr int patience = 60;         // tries in a row that gain nothing
constexpr double worth_a_try = 1.2;  // times the best
constexpr double failure_effect = 1.3;

}  // namespace

std::optional<Proposal> Search::next(double seconds_to_compile) {
  if (since_gain_ >= patience) return std::nullopt;
  const bool wants_seed = tried_.size() < opening_seeds || tried_.size() % seed_interval == 0;
  std::optional<Proposal> chosen;
  if (wants_seed) chosen = next_seed(seconds_to_compile);
  if (!chosen) chosen = next_neighbour(seconds_to_compile);
  if (!chosen) chosen = next_seed(seconds_to_compile);
  if (chosen) tried_.insert(chosen->choice);
  return chosen;
}

void Search::record(const Proposal& proposal, double seconds, Neighbours neighbours) {
  const bool gains = measured_.empty() || seconds < 0.99 * measured_.begin()->first;
  since_gain_ = gains ? 0 : since_gain_ + 1;
  if (proposal.parent_seconds > 0) effects_[proposal.move] = seconds / proposal.parent_seconds;
  measured_.emplace(seconds, Measured{proposal.estimate, std::move(neighbours)});
}

void Search::record_failure(const Proposal& proposal) {
  ++since_gain_;
  if (proposal.parent_seconds > 0) effects_[proposal.move] = failure_effect;
}

void Search::widen_frontier() {
  int rank = 0;
  for (auto& [seconds, parent] : measured_) {
    if (++rank > parents || seconds > worth_a_try * measured_.begin()->first) break;
    if (!parent.neighbours) continue;
    for (Proposal& neighbour : std::exchange(parent.neighbours, nullptr)()) {
      neighbour.parent_seconds = seconds;
      neighbour.parent_estimate = parent.estimate;
      frontier_.push_back(neighbour);
    }
  }
}

// Neither an estimate nor what a move did for another parent is taken at its word. Of equal
// hopes, the earlier move and the quicker compile come first.
double Search::expected_seconds(const Proposal& proposal) const {
  const auto seen = effects_.find(proposal.move);
  const double estimated = proposal.estimate / proposal.parent_estimate;
  return proposal.parent_seconds *
         (1 + 0.004 * proposal.move + 0.01 * proposal.seconds_to_compile) *
         (seen != effects_.end() ? std::sqrt(seen->second) : std::pow(estimated, 0.25));
}

std::optional<Proposal> Search::next_seed(double seconds_to_compile) {
  for (const Proposal& seed : seeds_)
    if (!tried_.contains(seed.choice) && seed.seconds_to_compile <= seconds_to_compile) return seed;
  return std::nullopt;
}

std::optional<Proposal> Search::next_neighbour(double seconds_to_compile) {
  if (measured_.empty()) return std::nullopt;
  widen_frontier();
  std::optional<Proposal> best;
  double least = worth_a_try * measured_.begin()->first;
  for (const Proposal& proposal : frontier_) {
    if (proposal.seconds_to_compile > seconds_to_compile || tried_.contains(proposal.choice))
      continue;
    if (const double expected = expected_seconds(proposal); expected < least) {
      least = expected;
      best = proposal;
    }
  }
  return best;
}

}  // namespace kernport::grid
