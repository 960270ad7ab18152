// Random programs give the reference's bits, under any schedule and on any arrays.
//
// KERNPORT_TEST_SEEDS is how many run, and KERNPORT_TEST_FIRST_SEED where they start.
#include <cstdlib>

#include "kernels/trial.hpp"
#include "support/random/programs.hpp"

namespace kernport::test {
namespace {

std::uint64_t setting(const char* variable, std::uint64_t otherwise) {
  const char* const text = std::getenv(variable);
  return text != nullptr && *text != '\0' ? std::stoull(text) : otherwise;
}

auto seeds() {
  const std::uint64_t first = setting("KERNPORT_TEST_FIRST_SEED", 0);
  return testing::Range(first, first + setting("KERNPORT_TEST_SEEDS", 24));
}

class RandomProgram : public DeviceTest,
                      public testing::WithParamInterface<std::tuple<std::uint64_t, std::string>> {
 protected:
  std::uint64_t seed() const { return std::get<0>(GetParam()); }
  const std::string& backend() const override { return std::get<1>(GetParam()); }
  kernport_features features_needed() const override { return exact_arithmetic; }
};

INSTANTIATE_TEST_SUITE_P(, RandomProgram,
                         testing::Combine(seeds(), testing::ValuesIn(backend_names)),
                         [](const auto& each) {
                           return "seed" + std::to_string(std::get<0>(each.param)) + "_" +
                                  std::get<1>(each.param);
                         });

TEST_P(RandomProgram, AgreesWithTheReference) {
  // The periods share no factor, so that a few seeds see each choice and many see each mixture.
  const int rank = 1 + int(seed() % 4);
  const std::size_t turn = seed() % 17;  // f32 and f64 get three turns each
  const Type type = codegen::all_types.at(turn < 13 ? turn : 2 + turn % 2);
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

TEST_P(RandomProgram, Fused) {
  const int rank = 1 + int(seed() % 3);
  const std::size_t turn = seed() % 17;
  const Type type = codegen::all_types.at(turn < 13 ? turn : 2 + turn % 2);
  const std::uint64_t size = 6 - seed() % 7;
  Dice dice(seed());
  const int depth = dice.between(2, 3);
  const Trial trial{
      .text = random_program(dice, rank, type),
      .shape = size < 2 ? tiny_shape(dice, rank) : tiled_shape(dice, rank, size % 2 == 0),
      .schedule = "fuse=" + std::to_string(depth),
      .storage = Storage(seed() % 5 % 3),
      .steps = std::uint64_t(dice.between(2 * depth + 1, 3 * depth)),
      .data_seed = seed(),
      .must_fuse = true};
  EXPECT_TRUE(agrees_with_reference(device(), trial)) << "seed " << seed();
}

}  // namespace
}  // namespace kernport::test
