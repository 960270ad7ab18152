// What only the API can do with checkpoints. The Python tests have the rest.
#include <gmock/gmock.h>

#include <fstream>
#include <kernport/kernport.hpp>

#include "support/results.hpp"
#include "support/temporary_directory.hpp"

namespace kernport::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr std::string_view counting = R"(
  field u, next, spare : i32[1]
  param endless : i32 = 0
  state n : i32 = 0
  kernel count { next = u + 1 }
  kernel measure { reduce total = sum(u) }
  step { count; repeat endless { n += 0 }; swap u, next; n += 1; record n }
  finish { measure })";

class Checkpoints : public testing::Test {
 protected:
  Simulation fresh() const { return unwrap(Simulation::create(program, {3}, options)); }

  TemporaryDirectory scratch;
  std::string directory = (scratch / "ck").string();
  SimulationOptions options{unwrap(Device::open({"cpu"}))};
  Program program = unwrap(Program::parse(counting));
  Simulation sim = fresh();
  Checkpointer checkpointer = unwrap(Checkpointer::open(sim, directory));
};

TEST_F(Checkpoints, RestoringWindsAllBackAndFillsBoundArrays) {
  ASSERT_OK(sim.advance(3));
  ASSERT_OK(checkpointer.save());
  std::vector<int> u = {7, 8, 9};
  ASSERT_OK(sim.bind("u", u));
  ASSERT_OK(sim.write("spare", u));
  ASSERT_OK(sim.run(2));

  ASSERT_OK(restore(sim, directory));
  EXPECT_EQ(sim.iteration(), 3U);
  EXPECT_THAT(u, Each(3));
  EXPECT_THAT(unwrap(sim.read<int>("spare")), Each(0));
  EXPECT_TRUE(failed_with(sim.get("total"), Status::bad_input, {"no value yet"}));
  ASSERT_OK(sim.run(1));
  EXPECT_THAT(u, Each(4));
  EXPECT_THAT(unwrap(read_record<int>(sim, "n")), ElementsAre(1, 2, 3, 4));
}

TEST_F(Checkpoints, RowsThatWereClearedAreGone) {
  ASSERT_OK(sim.advance(3));
  ASSERT_OK(checkpointer.save());
  ASSERT_OK(clear_records(sim));
  ASSERT_OK(sim.advance(4));
  ASSERT_OK(checkpointer.save());
  const Simulation resumed = unwrap(resume(program, directory, options));
  EXPECT_THAT(unwrap(read_record<int>(resumed, "n")), ElementsAre(4, 5, 6, 7));
}

TEST_F(Checkpoints, RowsWhosePieceWasLostAreWrittenAgain) {
  ASSERT_OK(sim.advance(3));
  ASSERT_OK(checkpointer.save());
  ASSERT_TRUE(std::filesystem::remove(scratch / "ck/kernport-1-record-0.npy"));
  ASSERT_OK(checkpointer.save());
  const Simulation resumed = unwrap(resume(program, directory, options));
  EXPECT_THAT(unwrap(read_record<int>(resumed, "n")), ElementsAre(1, 2, 3));
}

TEST_F(Checkpoints, OnlyItsOwnRunOrOneThatInsistsReplacesOne) {
  ASSERT_OK(sim.advance(2));
  ASSERT_OK(checkpointer.save());
  EXPECT_TRUE(failed_with(Checkpointer::open(sim, directory), Status::bad_input, {"is writing"}));
  checkpointer = {};
  EXPECT_OK(Checkpointer::open(sim, directory));
  EXPECT_TRUE(failed_with(Checkpointer::open(fresh(), directory), Status::bad_input, {"holds"}));

  checkpointer = unwrap(Checkpointer::open(fresh(), directory, {.replace = true}));
  EXPECT_EQ(unwrap(checkpoint_info(directory)).iteration, 2U);
  ASSERT_OK(checkpointer.save());
  EXPECT_EQ(unwrap(checkpoint_info(directory)).iteration, 0U);
}

TEST_F(Checkpoints, HalfAStepIsNotSaved) {
  ASSERT_OK(sim.set("endless", INT32_MAX));
  int calls = 0;
  const Progress stops_in_the_loop = [&](std::uint64_t, std::uint64_t) { return ++calls < 2; };
  EXPECT_TRUE(failed_with(sim.advance(9, stops_in_the_loop), Status::cancelled, {"middle"}));
  EXPECT_TRUE(failed_with(checkpointer.save(), Status::bad_input, {"halfway"}));
}

// Its one step lasts until the test has asked for the stop.
TEST_F(Checkpoints, AStepThatIsKeptWholeCanBeSaved) {
  const Simulation waiting = unwrap(Simulation::create(unwrap(Program::parse(R"(
    field flag : i32[1]
    state n : i32 = 0
    step { until at(flag, 0) == 1 { n += 0 }; n += 1 })")),
                                                       {1}, options));
  std::vector<int> flag = {0};
  ASSERT_OK(waiting.bind("flag", flag));
  ASSERT_OK(waiting.keep_steps_whole());
  int calls = 0;
  const Progress stops_in_the_loop = [&](std::uint64_t, std::uint64_t) {
    if (++calls == 2) flag[0] = 1;
    return calls != 2;
  };
  EXPECT_TRUE(failed_with(waiting.advance(9, stops_in_the_loop), Status::cancelled));
  EXPECT_EQ(waiting.iteration(), 1U);
  EXPECT_EQ(unwrap(waiting.get("n")), 1);
  EXPECT_OK(unwrap(Checkpointer::open(waiting, directory + "2")).save());
}

TEST_F(Checkpoints, AFailedRestoreIsNotSaved) {
  ASSERT_OK(sim.advance(1));
  ASSERT_OK(checkpointer.save());
  std::fstream(scratch / "ck/kernport-1-field-1-rank-0.npy").put('x');
  EXPECT_TRUE(failed_with(restore(sim, directory), Status::bad_input, {"checksum is wrong"}));
  EXPECT_TRUE(failed_with(checkpointer.save(), Status::bad_input, {"halfway"}));
}

TEST_F(Checkpoints, AWrongBitInAnyByteOfTheManifestIsFound) {
  ASSERT_OK(sim.advance(1));
  ASSERT_OK(checkpointer.save());
  std::fstream file(scratch / "ck/kernport-checkpoint.txt");
  const std::string text(std::istreambuf_iterator<char>(file), {});
  ASSERT_FALSE(text.empty());
  for (std::streamoff at = 0; at < std::ssize(text); ++at) {
    for (int bit = 0; bit < 8; ++bit) {
      file.seekp(at).put(static_cast<char>(text[at] ^ 1 << bit)).flush();
      ASSERT_TRUE(failed_with(checkpoint_info(directory), Status::bad_input,
                              {"kernport-checkpoint.txt", "damaged"}));
    }
    file.seekp(at).put(text[at]).flush();
  }
  EXPECT_OK(checkpoint_info(directory));
}

}  // namespace
}  // namespace kernport::test
