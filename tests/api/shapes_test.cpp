// Arrays with shapes of their own in a simulation, as a user meets them.
#include <gmock/gmock.h>

#include <kernport/kernport.hpp>

#include "support/backends.hpp"

namespace kernport::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FieldsAre;

constexpr std::string_view lookup_text = R"(
  field u : i32[1]
  array pairs, spare : i32[?, 2]
  array firsts : i32[extent(pairs, 0)]
  array sheet : f32[?, ?](2, 3)
  kernel look_up { u = pairs[index(0), 1] }
  step { look_up; swap pairs, spare })";

TEST(ProgramWithArrays, TellsWhatShapesEach) {
  const Program program = unwrap(Program::parse(lookup_text));
  const auto about = [&](const char* name) {
    const kernport_field_info info = unwrap(program.field(name));
    return std::tuple(info.rank, info.shaping, info.is_array, info.components, info.columns);
  };
  EXPECT_THAT(about("u"), FieldsAre(1, KERNPORT_SHAPED_BY_SIMULATION, 0, 0, 0));
  EXPECT_THAT(about("firsts"), FieldsAre(1, KERNPORT_SHAPED_BY_TEXT, 1, 0, 0));
  EXPECT_THAT(about("sheet"), FieldsAre(2, KERNPORT_SHAPED_BY_DATA, 1, 6, 3));
}

class OwnShapes : public BackendTest {
 protected:
  Simulation create(std::string_view text = lookup_text) const {
    return unwrap(Simulation::create(unwrap(Program::parse(text)), {3}, {device()}));
  }
  Buffer holding(const std::vector<std::int32_t>& cells) const {
    const Buffer buffer = unwrap(device().allocate(std::span(cells).size_bytes()));
    unwrap(unwrap(device().queue()).write(buffer, 0, cells));
    return buffer;
  }
};
KERNPORT_ON_EVERY_BACKEND(OwnShapes);

TEST_P(OwnShapes, ComeFromTheFirstWrite) {
  const Simulation sim = create();
  EXPECT_TRUE(failed_with(sim.shape_of("firsts"), Status::bad_input, {"no shape yet"}));
  EXPECT_TRUE(failed_with(sim.run(1), Status::bad_input, {"'pairs' has no shape yet"}));
  EXPECT_TRUE(
      failed_with(sim.write("pairs", std::array{1, 2, 3}), Status::bad_input, {"multiple of 2"}));
  EXPECT_TRUE(failed_with(sim.write("sheet", std::vector<float>(6)), Status::bad_input,
                          {"reshape it first"}));

  ASSERT_OK(sim.write("pairs", std::array{1, 2, 3, 4}));
  EXPECT_THAT(unwrap(sim.shape_of("spare")), ElementsAre(2, 2));
  EXPECT_THAT(unwrap(sim.shape_of("firsts")), ElementsAre(2));
  EXPECT_TRUE(failed_with(sim.write("pairs", std::array{1, 2}), Status::bad_input, {"4 elements"}));
  ASSERT_OK(sim.run(1));
  EXPECT_THAT(unwrap(sim.read<std::int32_t>("u")), ElementsAre(2, 4, 4));
  EXPECT_THAT(unwrap(sim.read<std::int32_t>("spare")), ElementsAre(1, 2, 3, 4));
}

TEST_P(OwnShapes, ChangeBetweenRunsAndClearOnlyWhatTheyReshape) {
  const Simulation sim = create();
  ASSERT_OK(sim.write("pairs", std::array{1, 2}));
  ASSERT_OK(sim.write("firsts", std::array{9}));
  ASSERT_OK(sim.call("look_up"));
  EXPECT_TRUE(failed_with(sim.reshape("u", {4}), Status::bad_input, {"no '?'"}));
  EXPECT_TRUE(failed_with(sim.reshape("pairs", {4}), Status::bad_input, {"has rank 2"}));
  EXPECT_TRUE(failed_with(sim.reshape("pairs", {0, 2}), Status::bad_input, {"no cells"}));
  ASSERT_OK(sim.reshape("pairs", {1, 2}));
  EXPECT_THAT(unwrap(sim.read<std::int32_t>("firsts")), ElementsAre(9));

  ASSERT_OK(sim.reshape("pairs", {3, 2}));
  EXPECT_THAT(unwrap(sim.read<std::int32_t>("firsts")), ElementsAre(0, 0, 0));
  EXPECT_THAT(unwrap(sim.read<std::int32_t>("u")), Each(2));
  ASSERT_OK(sim.write("pairs", std::array{1, 2, 3, 4, 5, 6}));
  ASSERT_OK(sim.call("look_up"));
  EXPECT_THAT(unwrap(sim.read<std::int32_t>("u")), ElementsAre(2, 4, 6));
}

TEST_P(OwnShapes, ComeFromAViewWhichKeepsItsNameThroughSwaps) {
  const Buffer buffer = holding({1, 2, 3, 4, 5, 6, 7, 8});
  const Simulation sim = create();
  const kernport_array backwards = {.type = KERNPORT_I32,
                                    .buffer = buffer.get(),
                                    .offset = 3,
                                    .rank = 2,
                                    .shape = {4, 2},
                                    .strides = {-1, 4}};
  ASSERT_OK(sim.bind_array("pairs", backwards));
  ASSERT_OK(sim.write("spare", std::vector(8, -1)));
  ASSERT_OK(sim.run(1));
  EXPECT_THAT(unwrap(sim.read<std::int32_t>("u")), ElementsAre(8, 7, 6));
  EXPECT_THAT(unwrap(sim.read<std::int32_t>("spare")), ElementsAre(4, 8, 3, 7, 2, 6, 1, 5));
  std::vector<std::int32_t> cells(8);
  ASSERT_OK(unwrap(device().queue()).read(cells, buffer));
  EXPECT_THAT(cells, Each(-1));
}

TEST_P(OwnShapes, MayNotOverlapWhatAnIndexReaches) {
  const Buffer buffer = holding({1, 2, 3, 4, 5, 6, 7});
  const auto run_with_table_at = [&](const char* statement, std::int64_t offset,
                                     std::int64_t length) -> Result<> {
    const Simulation sim =
        create(std::string("field u : i32[1]; array table : i32[?]; kernel k {") + statement + "}");
    kernport_array view = {.type = KERNPORT_I32,
                           .buffer = buffer.get(),
                           .offset = 4,
                           .rank = 1,
                           .shape = {3},
                           .strides = {1}};
    KERNPORT_TRY(sim.bind_array("u", view));
    view.offset = offset;
    view.shape[0] = length;
    KERNPORT_TRY(sim.bind_array("table", view));
    return sim.run(1);
  };
  for (const char* statement : {"u = table[2 - index(0)]", "table[2 - index(0)] = u"}) {
    EXPECT_OK(run_with_table_at(statement, 0, 4));
    EXPECT_TRUE(failed_with(run_with_table_at(statement, 0, 5), Status::bad_input, {"overlap"}));
    EXPECT_TRUE(failed_with(run_with_table_at(statement, 4, 3), Status::bad_input, {"overlap"}));
  }
}

}  // namespace
}  // namespace kernport::test
