// The tuner's search, on a made-up landscape.
#include "grid/tune/search.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace kernport::grid {
namespace {

// A bowl whose bottom is at 9 steps and a march of 14.
double seconds_at(const Choice& choice) {
  return 1 + 0.05 * std::abs(choice.steps - 9) + 0.04 * std::abs(choice.march - 14);
}

std::vector<Proposal> around(const Choice& from) {
  std::vector<Proposal> neighbours;
  for (const auto& [steps, march] : {std::pair(-1, 0), {0, -1}, {1, 0}, {0, 1}})
    neighbours.push_back({.choice = {from.steps + steps, {}, from.march + march},
                          .seconds_to_compile = 1,
                          .move = static_cast<int>(neighbours.size())});
  return neighbours;
}

void measure(Search& search, const Proposal& proposal) {
  search.record(proposal, seconds_at(proposal.choice), [=] { return around(proposal.choice); });
}

TEST(TunersSearch, ClimbsToTheBestAndEndsWithoutTryingAnythingTwice) {
  Search search({Proposal{{2, {}, 4}}});
  std::set<Choice> tried;
  std::size_t tries_to_best = 0;
  while (const auto proposal = search.next(10)) {
    ASSERT_TRUE(tried.insert(proposal->choice).second);
    ASSERT_LT(tried.size(), 200);
    if (seconds_at(proposal->choice) == 1) tries_to_best = tried.size();
    measure(search, *proposal);
  }
  // It is 17 moves away, and each place has four.
  EXPECT_GE(tries_to_best, 18);
  EXPECT_LE(tries_to_best, 34) << "a move that has paid is to be tried first";
}

TEST(TunersSearch, ProposesOnlyWhatThereIsTimeToCompile) {
  Search search({{.choice = {2}, .seconds_to_compile = 5}, {.choice = {3}}});
  const Proposal quick = search.next(0.5).value_or(Proposal{});
  EXPECT_EQ(quick.choice.steps, 3);
  measure(search, quick);
  EXPECT_FALSE(search.next(0.5));
  EXPECT_EQ(search.next(5).value_or(Proposal{}).choice.steps, 2);
}

TEST(TunersSearch, DoesNotClimbFromWhatFailed) {
  Search search({Proposal{{2}}});
  search.record_failure(search.next(10).value_or(Proposal{}));
  EXPECT_FALSE(search.next(10));
}

}  // namespace
}  // namespace kernport::grid
