// The rules of lbm.h: memory, divergence and bad input.
#include <kernport/checkpoint.hpp>

#include "lbm/support.hpp"
#include "support/temporary_directory.hpp"

namespace kernport::test {
namespace {

using Flows = FlowTest;

TEST_F(Flows, D3Q19InF16TakesAtMost56BytesACell) {
  const auto used = [&] { return static_cast<double>(unwrap(device().pool()).used_bytes); };
  const double before = used();
  // Rows of this length get the most padding.
  const lbm::Flow flow = create({.storage = lbm::Storage::f16, .viscosity = 0.1}, {64, 128, 119});
  const double cells = 64 * 128 * 119;
  ASSERT_OK(flow.advance(1));
  const double for_steps = (used() - before) / cells;
  ASSERT_OK(flow.run(0));
  const double with_results = (used() - before) / cells;
  EXPECT_GE(for_steps, 2 * 19 + 1);
  EXPECT_GE(with_results, for_steps + 2 * 4);
  EXPECT_LE(with_results, 56);
}

TEST_F(Flows, OneThatDivergesStopsAndNamesTheExactStep) {
  for (const lbm::Storage storage : {lbm::Storage::f32, lbm::Storage::f16}) {
    const auto kicked = [&](int step, double kick) {
      lbm::Flow flow = create({.storage = storage,
                               .viscosity = 0.1,
                               .declarations = "param when = 0; param kick = 0",
                               .body_force = "select(t == when and all(x == [2, 3]), kick, 0)"},
                              {5, 6});
      unwrap(flow.simulation().set("when", step));
      unwrap(flow.simulation().set("kick", kick));
      return flow;
    };
    const double not_a_number = std::nan("");
    for (const auto& [step, kick] :
         {std::pair{0, not_a_number}, {1, 10.0}, {256, 1e30}, {513, not_a_number}}) {
      const lbm::Flow flow = kicked(step, kick);
      const std::string words = "diverged at step " + std::to_string(step) + ":";
      EXPECT_TRUE(failed_with(flow.advance(1'000'000), Status::not_a_number, {words}));
      const std::uint64_t stopped = flow.simulation().iteration();
      EXPECT_LT(stopped, step + 256U);
      EXPECT_TRUE(failed_with(flow.advance(1), Status::not_a_number, {words}));
      EXPECT_EQ(flow.simulation().iteration(), stopped);
    }
  }
}

TEST_F(Flows, OneResumesFromACheckpointAfterAnOddStep) {
  const Shape shape = {9, 3};
  const lbm::Flow whole = create(flexible_problem(), shape);
  ASSERT_OK(whole.simulation().write_part("mask", 4, std::array<std::uint8_t, 3>{1, 2, 2}));
  ASSERT_OK(whole.simulation().set("slide", 0.05));
  ASSERT_OK(whole.advance(3));
  const TemporaryDirectory folder;
  ASSERT_OK(unwrap(Checkpointer::open(whole.simulation(), folder.path().string())).save());
  ASSERT_OK(whole.run(4));

  const lbm::Flow resumed = create(flexible_problem(), shape);
  ASSERT_OK(restore(resumed.simulation(), folder.path().string()));
  ASSERT_OK(resumed.run(4));
  EXPECT_THAT(field_of(resumed, "velocity"), testing::Contains(testing::Gt(0.01)));
  EXPECT_EQ(field_of(resumed, "velocity"), field_of(whole, "velocity"));
  EXPECT_EQ(unwrap(resumed.force(2)), unwrap(whole.force(2)));
}

TEST_F(Flows, BadProblemsAreRefusedByName) {
  const auto refused = [&](lbm::Problem problem, std::string_view words,
                           const Shape& shape = {8, 8}) {
    if (problem.viscosity == 0) problem.viscosity = 0.1;
    return failed_with(lbm::Flow::create(problem, shape, {.device = device()}), Status::bad_input,
                       {words});
  };
  EXPECT_TRUE(refused({}, "2 or 3 axes", {8}));
  EXPECT_TRUE(refused({}, "no cells", {8, 0}));
  EXPECT_TRUE(refused({}, "at most 2147483647 cells", {1, 1LL << 31}));
  EXPECT_TRUE(refused({.lattice = lbm::Lattice::d3q27}, "D3Q27 has 3 axes"));
  EXPECT_TRUE(refused({.lattice = lbm::Lattice{4}}, "no lattice"));
  EXPECT_TRUE(refused({.collision = lbm::Collision{3}}, "no collision"));
  EXPECT_TRUE(refused({.storage = lbm::Storage{KERNPORT_I32}}, "no storage"));
  EXPECT_TRUE(refused({.viscosity = -1}, "viscosity"));
  EXPECT_TRUE(refused({.viscosity = std::nan("")}, "viscosity"));
  EXPECT_TRUE(refused({.smagorinsky = -1}, "'smagorinsky'"));
  EXPECT_TRUE(refused({.declarations = "\nparam = 1"}, "in the declarations: flow.kern:2:"));
  EXPECT_TRUE(refused({.declarations = "param mask = 1"}, "'mask'"));
  EXPECT_TRUE(refused({.body_force = "[1, 2, 3]"}, "in the body force"));
  EXPECT_TRUE(refused({.body_force = std::string("0\0 + 1", 6)}, "NUL"));
  EXPECT_TRUE(refused({.initial_velocity = "0) + (1"}, "brackets of the initial velocity"));
  EXPECT_TRUE(refused({.body_force = "0 #\u2028); param z = (0"}, "brackets of the body force"));
  EXPECT_TRUE(refused({.declarations = "\r\r\nparam = 1"}, "in the declarations: flow.kern:3:"));
  EXPECT_TRUE(refused({.declarations = "function sqrt(v) = v"}, "the function 'sqrt'"));
  EXPECT_TRUE(refused({.declarations = "boundary* where mask = constant(0)"}, "name your own"));
  EXPECT_TRUE(refused({.initial_pressure = "x"}, "in the initial pressure"));
  EXPECT_TRUE(refused({.boundaries = {{}, {.where = "y < 1"}}}, "in 'where' of boundary 2"));
  EXPECT_TRUE(refused({.boundaries = {{.where = "x < 1"}}}, "in 'where' of boundary 1"));
  EXPECT_TRUE(refused({.boundaries = {{.velocity = "0", .pressure = "0"}}}, "has a pressure"));
  EXPECT_TRUE(refused({.boundaries = std::vector<lbm::Boundary>(256)}, "at most 255"));
}

TEST_F(Flows, ExpressionsMayHoldCommentsAndUseShortNames) {
  EXPECT_OK(lbm::Flow::create({.viscosity = 0.1,
                               .declarations = "param n = 1; param k = 1; param u = 1; param e = 1",
                               .boundaries = {{.where = "x(0) <\n n + k + u + e  # :)"}}},
                              {8, 8}, {.device = device()}));
}

TEST_F(Flows, DeclaredFieldsWrapAroundUnlessTheyHaveARule) {
  const lbm::Flow flow = create({.viscosity = 0.1,
                                 .declarations = "\uFEFF"
                                                 R"(
      field wraps, stops, seen : f32[2]  # function dot
      boundary stops = constant(100)
      kernel fill { wraps = index(0) }
      kernel look { seen = wraps[-1,0] + stops[-1,0] })"},
                                {3, 1});
  ASSERT_OK(flow.simulation().call("fill"));
  ASSERT_OK(flow.simulation().call("look"));
  EXPECT_THAT(field_of(flow, "seen"), testing::ElementsAre(102, 0, 1));
}

TEST_F(Flows, BadCallsAreRefused) {
  const lbm::Flow flow = create({.viscosity = 0.1}, {8, 8});
  EXPECT_THAT(flow.text(), testing::HasSubstr("kernel collide"));
  EXPECT_TRUE(failed_with(flow.force(0), Status::bad_input, {"no boundary 0"}));
  EXPECT_TRUE(failed_with(flow.force(256), Status::bad_input, {"no boundary 256"}));
  EXPECT_TRUE(failed_with(lbm::Flow().run(1), Status::bad_input, {"'flow' is NULL"}));
}

TEST_F(Flows, ParametersAreCheckedBeforeEachRun) {
  const lbm::Flow flow =
      create({.collision = lbm::Collision::trt, .viscosity = 0.1, .smagorinsky = 0.1}, {8, 8});
  for (const auto& [name, wrong] : {std::pair("viscosity", 0), {"smagorinsky", -1}, {"magic", 0}}) {
    ASSERT_OK(flow.simulation().set(name, wrong));
    EXPECT_TRUE(failed_with(flow.run(1), Status::bad_input, {name, "must be a number"}));
    ASSERT_OK(flow.simulation().set(name, 0.25));
  }
  ASSERT_OK(flow.simulation().set("smagorinsky", 0));
  ASSERT_OK(flow.run(1));
}

TEST_F(Flows, StructsMayBeOlderOrNewer) {
  const std::int64_t shape[] = {8, 8};
  const auto create_from = [&](const kernport_lbm_problem& problem) {
    const kernport_simulation_options options = {sizeof options, device_handle()};
    return detail::create<lbm::Flow>(kernport_lbm_flow_create, &problem, shape, 2U, &options);
  };
  struct Newer {
    kernport_lbm_boundary known;
    std::uint64_t added;
  };
  Newer boundaries[] = {{{sizeof(Newer), "x(0) == 0"}, 0}, {{sizeof(Newer), "x(0) == 77"}, 0}};
  kernport_lbm_problem problem = {.struct_size = sizeof problem,
                                  .viscosity = 0.1,
                                  .boundaries = &boundaries[0].known,
                                  .boundary_count = 2};
  EXPECT_THAT(unwrap(create_from(problem)).text(), testing::HasSubstr("x(0) == 77"));
  boundaries[1].added = 1;
  EXPECT_TRUE(failed_with(create_from(problem), Status::unsupported, {"newer kernport"}));
  problem.struct_size = offsetof(kernport_lbm_problem, smagorinsky);
  EXPECT_OK(create_from(problem));
  problem.struct_size = 0;
  EXPECT_TRUE(failed_with(create_from(problem), Status::bad_input, {"struct_size"}));
}

TEST(LastError, IsCopiedFromALibrary) {
  kernport_error error = {sizeof error, KERNPORT_IO_FAILED, 28, "the disk is full", nullptr};
  const Result<> result = check(kernport_set_last_error(&error));
  ASSERT_TRUE(failed_with(result, Status::io_failed, {"the disk is full"}));
  EXPECT_EQ(result.error().vendor_code, 28);
  EXPECT_TRUE(failed_with(check(kernport_set_last_error(kernport_last_error())), Status::io_failed,
                          {"the disk is full"}));
  error.status = KERNPORT_OK;
  EXPECT_EQ(kernport_set_last_error(&error), KERNPORT_BAD_INPUT);
  EXPECT_EQ(kernport_set_last_error(nullptr), KERNPORT_BAD_INPUT);
}

}  // namespace
}  // namespace kernport::test
