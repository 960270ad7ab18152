// Random programs give the reference's bits, under any schedule and on any arrays.
#include "kernels/seeds.hpp"
#include "kernels/streaming.hpp"
#include "support/random/programs.hpp"

namespace kernport::test {
namespace {

using RandomProgram = SeededTest;
KERNPORT_FOR_SEEDS(RandomProgram, 24);

TEST_P(RandomProgram, AgreesWithTheReference) {
  // The periods share no factor, so that a few seeds see each choice and many see each mixture.
  const int rank = 1 + int(seed() % 4);
  const Type type = type_at(seed());
  const auto storage = Storage(seed() % 3);
  const bool scheduled = seed() % 5 >= 2;
  const std::uint64_t size = 6 - seed() % 7;

  Dice dice(seed());
  const Trial trial{
      .text = random_program(dice, rank, type),
      .shape = size < 2 ? tiny_shape(dice, rank) : tiled_shape(dice, rank, size % 2 == 0),
      .schedule = scheduled ? random_schedule(dice) : "",
      .storage = storage,
      .steps = std::uint64_t(dice.between(1, 3)),
      .data_seed = seed()};
  EXPECT_TRUE(agrees_with_reference(device(), trial)) << "seed " << seed();
}

using RandomStreaming = SeededTest;
KERNPORT_FOR_SEEDS(RandomStreaming, 12);

TEST_P(RandomStreaming, AgreesWithTheReference) {
  EXPECT_TRUE(agrees_with_reference(device(), streaming_trial(seed(), type_at(seed()))))
      << "seed " << seed();
}

}  // namespace
}  // namespace kernport::test
