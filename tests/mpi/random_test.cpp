// Seeded random programs give the same bits whole and split.
#include <fmt/core.h>

#include <regex>

#include "kernels/seeds.hpp"
#include "mpi/compare.hpp"
#include "support/random/programs.hpp"

namespace kernport::test {
namespace {

using SplitProgram = SeededTest;
KERNPORT_FOR_SEEDS(SplitProgram, 3);

bool mentions(const std::string& text, const char* word) {
  return text.find(word) != std::string::npos;
}

// An axis can be split if it is periodic for all fields or for none.
std::string with_even_rules(Dice& dice, const std::string& text, int rank, bool may_wrap) {
  std::string even = std::regex_replace(text, std::regex("periodic"), "constant(1)");
  for (int axis = 0; may_wrap && axis < rank; ++axis)
    if (dice.one_in(2)) even += fmt::format("boundary * axis {} = periodic\n", axis);
  return even;
}

TEST_P(SplitProgram, HasTheBitsOfTheWhole) {
  Dice dice(seed());
  const bool fuses = seed() % 3 == 1 && backend() == "cpu";
  const bool streams = seed() % 3 == 2;
  const int rank = 1 + int(seed() / 3 + 1) % (fuses ? 3 : 4);
  const Type type = type_at(seed());
  const std::string drawn = fuses     ? random_time_loop(dice, rank, type, 2)
                            : streams ? random_streaming(dice, rank, type)
                                      : random_program(dice, rank, type);
  // Around a periodic axis a range becomes two boxes, which these cannot take.
  const bool needs_one_box = fuses || (streams && mentions(drawn, "reduce"));

  Split split{.members = 1, .parts = {1, 1, 1, 1}, .fuse = fuses ? dice.pick({2U, 3U}) : 1};
  for (const int factor : dice.pick<std::vector<int>>({{2}, {3}, {2, 2}})) {
    split.members *= factor;
    split.parts[dice.between(0, rank - 1)] *= factor;
  }
  Shape shape(rank);
  for (int axis = 0; axis < rank; ++axis) {
    const std::int64_t thinnest = streams && axis == rank - 1 ? 34 : 6;
    shape[axis] = split.parts[axis] * thinnest + dice.between(0, rank == 1   ? 300
                                                                 : rank == 2 ? 60
                                                                             : 5);
  }
  Scenario scenario{with_even_rules(dice, drawn, rank, !needs_one_box || !mentions(drawn, "over")),
                    shape,
                    {split},
                    steps(7)};
  if (const Result<> ran = unwrap(join(device(), nullptr, scenario.text, shape)).run(7); !ran)
    scenario.script = [message = ran.error().message](const Simulation& simulation) {
      EXPECT_TRUE(failed_with(simulation.run(7), Status::bad_input, {message}));
    };
  expect_same_bits(device(), scenario);
}

}  // namespace
}  // namespace kernport::test
