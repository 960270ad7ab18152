// When steps are fused, and what a simulation says about it.
#include "grid/schedules.hpp"

namespace kernport::test {
namespace {

using testing::HasSubstr;

class Fusing : public OnTheCpu {
 protected:
  const Shape large = {2048, 4096};
  const Shape small = {40, 50};
};

// Whether auto fuses at all is up to the machine's caches and cores.
class AutoFusing : public Fusing {
 protected:
  void SetUp() override {
    Fusing::SetUp();
    if (!device()) return;
    const std::string text = unwrap(load(large).explain(1'000'000));
    if (text.find("steps are fused") == std::string::npos) GTEST_SKIP() << text;
  }
};

// With no rule the rim of `next` is kept, so a sweep needs a third array.
constexpr std::string_view smoothing_inside = R"(
  field u, next : f32[2]
  kernel seed { u = f32(index(0) % 7); next = 1 }
  kernel smooth over [1:-1, 1:-1] { next = 0.25 * (u[-1,0] + u[1,0] + u[0,-1] + u[0,1]) }
  init { seed }
  step { smooth; swap u, next })";

TEST_F(Fusing, AShortRunStaysPlainAndCompilesNoSweep) {
  use_an_empty_cache();
  const Simulation simulation = load(small);
  EXPECT_THAT(unwrap(simulation.explain(50)), HasSubstr("would not repay compiling"));
  ASSERT_OK(simulation.run(50));
  EXPECT_EQ(simulation.info().fused_steps, 0);
  EXPECT_EQ(count_cached("fused"), 0);
  ASSERT_OK(load(small, "fuse=2").run(50));
  EXPECT_EQ(count_cached("fused"), 1);
}

TEST_F(AutoFusing, ShortRunsThatAddUpComeToFuse) {
  const Simulation simulation = load(large);
  const auto says = [&](std::string_view words) {
    return unwrap(simulation.explain(9)).find(words) != std::string::npos;
  };
  while (says("would not repay"))
    for (int run = 0; run < 4; ++run) ASSERT_OK(simulation.advance(9));
  if (says("would run at about")) GTEST_SKIP() << "sweeps that short would not pay here";
  for (int run = 0; run < 2; ++run) ASSERT_OK(simulation.advance(9));
  EXPECT_GT(simulation.info().fused_steps, 0);
  const Simulation plain = load(large, "fuse=1");
  ASSERT_OK(plain.run(simulation.iteration()));
  EXPECT_TRUE(have_same_fields(simulation, plain));
}

TEST_F(Fusing, ACancelledRunLeavesWholeFieldsAtTheReportedStep) {
  const Simulation fused = load({200, 300}, "fuse=4");
  std::uint64_t reported = 0;
  const Progress stop = [&](std::uint64_t done, std::uint64_t) { return (reported = done) < 10; };
  EXPECT_TRUE(failed_with(fused.run(1'000'000'000, stop), Status::cancelled));
  EXPECT_EQ(fused.iteration(), reported);
  EXPECT_GT(fused.info().fused_steps, 0);
  const Simulation plain = load({200, 300}, "fuse=1");
  ASSERT_OK(plain.advance(reported));
  EXPECT_TRUE(have_same_fields(fused, plain));
}

TEST_F(AutoFusing, ShortMemoryMakesStepsPlainUnlessTheyAreNamed) {
  constexpr std::uint64_t field_bytes = 32 << 20;
  EXPECT_THAT(unwrap(load(large, "fuse=4", smoothing_inside).explain(1000)),
              HasSubstr("32 MiB for a copy of"));
  leave_memory(2 * field_bytes + field_bytes / 2);
  {
    const Simulation named = load(large, "fuse=4", smoothing_inside);
    EXPECT_TRUE(failed_with(named.run(1000), Status::out_of_memory,
                            {"4 steps cannot be fused", "memory is short"}));
    EXPECT_EQ(named.iteration(), 0);
    EXPECT_EQ(floats_of(named, "next").front(), 0) << "init must not have run";
  }
  const Simulation automatic = load(large, "", smoothing_inside);
  EXPECT_THAT(unwrap(automatic.explain(1'000'000)), HasSubstr("memory is short"));
  const Progress stop = [](std::uint64_t done, std::uint64_t) { return done < 20; };
  EXPECT_TRUE(failed_with(automatic.run(1'000'000, stop), Status::cancelled));
  EXPECT_EQ(automatic.info().fused_steps, 0);
}

TEST_F(Fusing, OverlappingArraysRuleItOutUntilTheyAreApart) {
  constexpr std::string_view in_place = "field a, b : f32[1]\nkernel grow { b = a + 1 }";
  std::vector<float> shared(64), apart(64);
  const Simulation named = load({64}, "fuse=2", in_place);
  const Simulation automatic = load({64}, "", in_place);
  for (const Simulation& simulation : {named, automatic})
    for (const char* field : {"a", "b"}) ASSERT_OK(simulation.bind(field, shared));

  EXPECT_TRUE(failed_with(named.run(8), Status::bad_input, {"cannot be fused", "overlap"}));
  EXPECT_THAT(unwrap(automatic.explain(1'000'000)), HasSubstr("overlap"));
  ASSERT_OK(automatic.run(8));
  EXPECT_THAT(shared, testing::Each(8));

  ASSERT_OK(named.bind("b", apart));
  ASSERT_OK(named.run(8));
  EXPECT_GT(named.info().fused_steps, 0);
  EXPECT_THAT(apart, testing::Each(9));
}

TEST_F(Fusing, SeesNewArraysAndParametersBetweenRuns) {
  const Simulation fused = load(small, "fuse=4");
  const Simulation plain = load(small, "fuse=1");
  std::array<std::vector<float>, 3> arrays;
  for (int round = 0; round < 4; ++round) {
    if (round > 0) {
      arrays[round - 1] = floats_of(fused, "u");
      ASSERT_OK(fused.bind("u", arrays[round - 1]));
    }
    for (const Simulation& simulation : {fused, plain}) {
      ASSERT_OK(simulation.set("rate", 0.05 * (round + 1)));
      ASSERT_OK(simulation.advance(13));
    }
    EXPECT_EQ(fused.info().fused_steps, 12 * (round + 1));
    ASSERT_TRUE(have_same_fields(fused, plain)) << round;
  }
  EXPECT_EQ(arrays[2], floats_of(plain, "u"));
  EXPECT_NE(arrays[1], arrays[2]) << "an array that is no longer bound must be left alone";
}

TEST_F(Fusing, ExplainingAllocatesAndRunsNothing) {
  const Simulation simulation = load(small, "fuse=4");
  const kernport_pool_info before = unwrap(device().pool());
  EXPECT_THAT(unwrap(simulation.explain(100)), HasSubstr("steps are fused, 4 in a sweep"));
  EXPECT_THAT(unwrap(simulation.explain(3)), HasSubstr("too short for a sweep"));
  const kernport_pool_info after = unwrap(device().pool());
  EXPECT_EQ(after.hits + after.misses, before.hits + before.misses);
  EXPECT_EQ(simulation.iteration(), 0);
}

}  // namespace
}  // namespace kernport::test
