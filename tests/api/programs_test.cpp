// States, loops and records, as a user of the library meets them.
#include <gmock/gmock.h>

#include <kernport/kernport.hpp>

#include "support/backends.hpp"

namespace kernport::test {
namespace {

constexpr std::string_view timed_rotation = R"(
  field u, next : f32[1]
  param end = 3
  param turns : u64 = 1
  state t = 0
  boundary u, next = periodic
  kernel rotate { next = u[1] }
  kernel measure { reduce total = sum(u) }
  kernel share { u /= total }
  step until t >= end {
    repeat turns { rotate; swap u, next }
    t += 1
    record ends = [at(u, 0), at(u, 3)]
  }
  finish { rotate(u = next, next = u) })";

class Blocks : public BackendTest {
 protected:
  Simulation create(std::string_view text) const {
    return unwrap(Simulation::create(unwrap(Program::parse(text)), {4}, {device()}));
  }
};
KERNPORT_ON_EVERY_BACKEND(Blocks);

TEST(BlocksOfAProgram, AddNoKernelOrReductionToItsLists) {
  const Program program = unwrap(Program::parse(timed_rotation));
  const auto one_named = [](const char* name) {
    return testing::ElementsAre(testing::Field(&kernport_scalar_info::name, testing::StrEq(name)));
  };
  EXPECT_THAT(program.kernels(), testing::ElementsAre("rotate", "measure", "share"));
  EXPECT_THAT(program.reductions(), one_named("total"));
  EXPECT_THAT(program.states(), one_named("t"));
  EXPECT_THAT(program.records(), one_named("ends"));
  EXPECT_EQ(program.info().ends_by_itself, 1u);
}

TEST_P(Blocks, EndTheStepsUntilTheCallerMovesTheEnd) {
  const Simulation sim = create(timed_rotation);
  ASSERT_OK(sim.advance(0));
  EXPECT_FALSE(sim.has_ended());
  std::pair<std::uint64_t, std::uint64_t> last;
  ASSERT_OK(sim.advance(100, [&](std::uint64_t done, std::uint64_t total) {
    last = {done, total};
    return true;
  }));
  EXPECT_THAT(last, testing::Pair(3u, 3u));
  EXPECT_TRUE(sim.has_ended());
  ASSERT_OK(sim.advance(100));
  EXPECT_EQ(sim.iteration(), 3u);
  ASSERT_OK(sim.set("t", 1.5));
  ASSERT_OK(sim.advance(100));
  EXPECT_EQ(sim.iteration(), 5u);
  EXPECT_EQ(unwrap(sim.get("t")), 3.5);
}

TEST_P(Blocks, KeepRecordsUntilTheyAreCleared) {
  const Simulation sim = create(timed_rotation);
  ASSERT_OK(sim.write("u", std::array{1.f, 2.f, 3.f, 4.f}));
  ASSERT_OK(sim.advance(1));
  ASSERT_OK(sim.advance(1));
  EXPECT_THAT(unwrap(read_record<float>(sim, "ends")), testing::ElementsAre(2, 1, 3, 2));
  std::array<float, 2> row{};
  ASSERT_OK(read_record(sim, "ends", 2, row));
  EXPECT_THAT(row, testing::ElementsAre(3, 2));
  EXPECT_TRUE(failed_with(read_record(sim, "ends", 3, row), Status::bad_input, {"too few"}));
  EXPECT_TRUE(failed_with(read_record<double>(sim, "ends"), Status::bad_input, {"is f32"}));
  EXPECT_TRUE(failed_with(record_info(sim, "end"), Status::bad_input, {"did you mean 'ends'"}));
  ASSERT_OK(clear_records(sim));
  ASSERT_OK(sim.advance(1));
  EXPECT_THAT(unwrap(read_record<float>(sim, "ends")), testing::ElementsAre(4, 3));
}

TEST_P(Blocks, LetNoCallReadAReductionThatHasNotRun) {
  const Simulation sim = create(timed_rotation);
  ASSERT_OK(sim.write("u", std::array{1.f, 1.f, 2.f, 4.f}));
  EXPECT_TRUE(failed_with(sim.call("share"), Status::bad_input, {"'total' is read before"}));
  EXPECT_TRUE(failed_with(sim.call("set_t"), Status::bad_input, {"no kernel"}));
  ASSERT_OK(sim.call("measure"));
  ASSERT_OK(sim.call("share"));
  EXPECT_THAT(unwrap(sim.read<float>("u")), testing::ElementsAre(0.125, 0.125, 0.25, 0.5));
}

TEST_P(Blocks, CanBeCancelledInsideALoopWithBoundArraysRight) {
  for (const char* head : {"until false", "repeat 2 ** 62"}) {
    const Simulation sim = create(std::string(R"(
      field a, b, c : i64[1]
      state n : i64 = 0
      kernel count { b = a + 1 }
      step { )") + head + " { count; swap a, b; swap b, c; n += 1 } }");
    const Buffer buffer = unwrap(device().allocate(4 * sizeof(std::int64_t)));
    const Queue queue = unwrap(device().queue());
    ASSERT_OK(queue.write(buffer, 0, std::array<std::int64_t, 4>{}));
    ASSERT_OK(sim.bind_array(
        "a",
        {.type = KERNPORT_I64, .buffer = buffer.get(), .rank = 1, .shape = {4}, .strides = {1}}));
    int calls = 0;
    EXPECT_TRUE(failed_with(sim.run(5, [&](std::uint64_t, std::uint64_t) { return ++calls < 2; }),
                            Status::cancelled, {"in the middle of step 1"}));
    const std::int64_t rounds = unwrap(sim.get_scalar("n")).as.integer;
    EXPECT_GT(rounds, 0);
    EXPECT_THAT(unwrap(queue.read<std::int64_t>(buffer)), testing::Each(rounds));
  }
}

}  // namespace
}  // namespace kernport::test
