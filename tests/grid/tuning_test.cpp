// What tuning may touch, and what it remembers. Which schedule wins is up to the machine, and a
// budget of a millisecond leaves only the defaults.
#include <cmath>
#include <fstream>

#include "grid/schedules.hpp"

namespace kernport::test {
namespace {

using testing::HasSubstr;

constexpr double instant = 1e-3;

class Tuning : public OnTheCpu {
 protected:
  Tuning() { use_an_empty_cache(); }

  static bool is_tuned(const Simulation& simulation) {
    return unwrap(simulation.explain(1000)).find("\n  tuned ") != std::string::npos;
  }
  std::uint64_t allocations() const {
    const kernport_pool_info pool = unwrap(device().pool());
    return pool.hits + pool.misses;
  }

  const Shape shape = {128, 256};
};

TEST_F(Tuning, TouchesNothingOfTheSimulationAndChangesNoResult) {
  const Simulation tuned = load(shape);
  const Simulation plain = load(shape, "fuse=1,lanes=1");
  std::vector<float> bound(std::size_t{128} * 256);
  ASSERT_OK(tuned.bind("u", bound));
  for (const Simulation& simulation : {tuned, plain}) ASSERT_OK(simulation.run(3));

  std::vector<std::uint64_t> reports;
  ASSERT_OK(tuned.tune(1.5, [&](std::uint64_t done, std::uint64_t total) {
    EXPECT_EQ(total, 1500);
    reports.push_back(done);
    return true;
  }));
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_EQ(reports.front(), 0);
  EXPECT_EQ(reports.back(), 1500);
  EXPECT_EQ(tuned.iteration(), 3);
  EXPECT_EQ(unwrap(tuned.get("peak")), unwrap(plain.get("peak")));
  EXPECT_TRUE(have_same_fields(tuned, plain));

  EXPECT_THAT(unwrap(tuned.explain(1000)), HasSubstr("the tuner measured fused steps"));
  for (const Simulation& simulation : {tuned, plain}) ASSERT_OK(simulation.run(41));
  EXPECT_TRUE(have_same_fields(tuned, plain));
}

TEST_F(Tuning, IsRememberedByOperationsShapeClassAndNamedParts) {
  ASSERT_OK(load(shape, "fuse=1").tune(instant));
  const auto text_with = [](std::string_view update) {
    return std::string(
               "field a, b : f32[2]  # other names\nparam k = 0.1\nboundary a = periodic\n"
               "kernel other { b = a + k * (a[-1,0] + a[1,0] + a[0,-1] + a[0,1] - ")
        .append(update)
        .append(") }\nstep { other; swap a, b }");
  };
  EXPECT_TRUE(is_tuned(load(shape, "", text_with("4 * a"))));
  EXPECT_FALSE(is_tuned(load(shape, "", text_with("3 * a"))));
  EXPECT_TRUE(is_tuned(load({133, 272})));
  EXPECT_FALSE(is_tuned(load({512, 256})));
  EXPECT_FALSE(is_tuned(load(shape, "lanes=2")));

  const std::uint64_t before = allocations();
  ASSERT_OK(load(shape, "fuse=1").tune(instant));
  EXPECT_EQ(allocations(), before) << "what is remembered is not searched again";
  ASSERT_OK(load(shape, "fuse=1").tune(2 * instant));
  EXPECT_GT(allocations(), before) << "unless the budget is larger";

  EXPECT_EQ(count_cached("tuned schedule of smooth at 128x256"), 1);
  ASSERT_OK(clear_cache());
  EXPECT_FALSE(is_tuned(load(shape)));
}

TEST_F(Tuning, IgnoresADamagedWinner) {
  ASSERT_OK(load(shape, "fuse=1").tune(instant));
  ASSERT_TRUE(is_tuned(load(shape)));
  for (const CacheEntry& entry : unwrap(cache_entries()))
    if (entry.name.starts_with("tuned"))
      std::ofstream(own_cache() / (entry.key + ".kernel"), std::ios::app) << ",lanes=1";
  EXPECT_FALSE(is_tuned(load(shape)));
}

TEST_F(Tuning, CutsItsGridWhenMemoryIsShort) {
  const Simulation simulation = load({2048, 1024}, "fuse=1");
  leave_memory(3 << 20);
  ASSERT_OK(simulation.tune(instant));
  EXPECT_TRUE(is_tuned(simulation));
  leave_memory(1000);
  EXPECT_TRUE(failed_with(simulation.tune(2 * instant), Status::out_of_memory, {"tuning needs"}));
}

TEST_F(Tuning, CutsTheGridOnlyToWhatItsKernelsCanRunOn) {
  const Simulation red = load({250, 256}, "fuse=1",
                              "field u : f32[2]\nboundary u = periodic\n"
                              "kernel red over [::2, :] { u = u[-1,0] + u[1,0] }");
  leave_memory(200'000);  // for half the rows, which would be an odd number
  ASSERT_OK(red.tune(instant));
  EXPECT_TRUE(is_tuned(red));
}

TEST_F(Tuning, LeavesAKernelThatSumsFloatsAlone) {
  const Simulation simulation =
      load(shape, "fuse=1", "field u : f32[2]\nkernel add { reduce total = sum(u) }");
  ASSERT_OK(simulation.tune(instant));
  EXPECT_FALSE(is_tuned(simulation));
}

TEST_F(Tuning, RemembersNothingIfItIsStopped) {
  const Simulation simulation = load(shape);
  const Progress stop = [](std::uint64_t done, std::uint64_t) { return done == 0; };
  EXPECT_TRUE(failed_with(simulation.tune(600, stop), Status::cancelled));
  EXPECT_EQ(count_cached("tuned"), 0);
}

TEST_F(Tuning, RefusesABudgetThatIsNoTime) {
  for (const double seconds : {-1.0, 1e9, std::nan("")})
    EXPECT_TRUE(failed_with(load(shape).tune(seconds), Status::bad_input, {"budget"}));
}

}  // namespace
}  // namespace kernport::test
