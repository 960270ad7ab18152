// Each part of the language that meets the edge of a part gives the same bits whole and split.
#include "mpi/compare.hpp"

namespace kernport::test {
namespace {

using SplitGrid = KernelTest;
KERNPORT_ON_EVERY_BACKEND(SplitGrid);

// For what does not depend on the backend.
class SplitOnCpu : public DeviceTest {
 protected:
  const std::string& backend() const override { return backend_names.front(); }
};

TEST_P(SplitGrid, TradesCornersAlongThreeAxes) {
  expect_same_bits(device(), {R"(
    field u, next : f32[3](2)
    boundary u = periodic
    boundary u axis 1 = dirichlet(index(0) + 2 * index(2))
    kernel mix {
      next = (u[-1,-1,-1] + u[1,1,1] + u[1,-1,0] + u[0,0,-1]) / 4 + uniform(7) * index(2) / extent(0)
    }
    step { mix; swap u, next })",
                              {7, 6, 9},
                              {{8, {2, 2, 2}}},
                              steps(4)});
}

TEST_P(SplitGrid, TradesTheEndsOfManyRows) {
  expect_same_bits(device(), {R"(
    field u, next : f32[2]
    boundary u = periodic
    kernel mix { next = u[0,-1] - u[0,1] / 2 }
    step { mix; swap u, next })",
                              {1100, 11},
                              {{2, {1, 2}}},
                              steps(3)});
}

TEST_F(SplitOnCpu, ComputesInnerCellsWhileDeepGhostsTravelFromDeviceMemory) {
  const Traffic traffic =
      expect_same_bits(device(),
                       {R"(
    field previous, u, next, speed : f32[2]
    boundary u = periodic
    kernel move { next = u - previous / 2 + speed / 64 * laplacian(u) }
    step { move; swap previous, u; swap u, next })",
                        {200, 9},
                        {{2, {}, 3}, {2}},
                        [](const Simulation& simulation) {
                          unwrap(simulation.run(11));
                          // Only the second member owns it, but the first has it among its ghosts.
                          unwrap(simulation.write_part("speed", 100 * 9 + 4, std::array{5.0F}));
                          unwrap(simulation.run(7));
                        }},
                       "cpu");
  // Four layers last for four steps, and each member has two neighbours.
  EXPECT_EQ(traffic.on_device, (3 + 2) * 2 * 2);
}

TEST_F(SplitOnCpu, KeepsRangesAndStridesAroundAPeriodicAxis) {
  expect_same_bits(device(), {R"(
    field u, f : f64[2]
    boundary u axis 0 = periodic
    boundary u axis 1 = neumann(f)
    const row = 0
    kernel relax over [row::2, row::2] { u = (u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - f) / 4 }
    kernel feed over [-1] { f = iteration() + index(1); reduce most = max(u) }
    step { relax; relax(row = 1); feed })",
                              {14, 9},
                              {{3, {3, 1}}, {4, {2, 2}}},
                              steps(3)});
}

TEST_F(SplitOnCpu, StreamsInPlaceWithAListOfWalls) {
  expect_same_bits(device(), {R"(
    const c = [[1,0], [0,1], [1,1], [-1,1]]
    field along, against : f32[2](4)
    array walls : i32[40, 2]
    boundary * = periodic
    kernel place on walls { walls = i32((index(0) * [5, 3](index(1))) % [23, 22](index(1))) }
    kernel collide {
      let back = [against[c(k)](k) for k in range(4)]
      let mean = (sum(along) + sum(back)) / 8
      for k in range(4) { against[c(k)](k) = (along(k) + mean) / 2 }
      along = (back + mean) / 2
      reduce positive = sum(mean > 0)
    }
    kernel bounce over walls {
      for k in range(4) { against[c(k)](k) = along[-c(k)](k) + index(0) }
      reduce hits = sum(i32(along(0)) + entry())
    }
    init { place }
    step { collide; bounce; swap along, against })",
                              {22, 21},
                              {{4, {2, 2}}, {3}},
                              steps(4)});
}

TEST_F(SplitOnCpu, MergesWhatMembersStoreToArrays) {
  expect_same_bits(device(), {R"(
    field u, next : f32[2]
    array sites : i32[6, 2]
    array heard : f32[5, 6]
    array bins : u32[8]
    array least : f32[1]
    boundary u = nearest
    kernel place on sites { sites = i32((3 * index(0) + 5 * iteration() + index(1)) % 13) }
    kernel blur { next = (u[-1,0] + u[1,1]) / 2 + least[0] }
    kernel listen over sites { heard[iteration() % 3, entry()] = u[1,0] }
    kernel count { atomic bins[i32(abs(u))] += 1; atomic min least[0] = u / 8 }
    step { place; repeat 2 { blur; swap u, next; listen }; count })",
                              {12, 11},
                              {{3}},
                              steps(4)});
}

TEST_F(SplitOnCpu, TakesProbesAndConditionsFromTheirOwners) {
  expect_same_bits(device(), {R"(
    field u, next, v : f64[2]
    field wall : bool[2]
    state gain = 0
    boundary u axis 0 = dirichlet(index(1) + v)
    boundary u axis 1 = periodic
    boundary u where wall = neumann(0)
    kernel relax { next = (u[-1,0] + u[1,0] + u[0,1]) / 8 + gain; reduce peak = max(abs(next)) }
    step until iteration() >= 2 and peak < 100 {
      gain = at(v, 99, -5) / 8
      repeat 2 { relax; swap u, next }
      record line = [at(u, 3 * k - 2, 5 * k - iteration()) for k in range(6)]
      record walled = at(wall, 11, 1), peak
    })",
                              {12, 11},
                              {{4, {2, 2}}},
                              steps(9)});
}

TEST_F(SplitOnCpu, ProbesWhereAnotherMemberHasSaid) {
  expect_same_bits(device(), {R"(
    field u : f32[1]
    array spot : i32[1]
    kernel find { if index(0) == 6 - 2 * iteration() { spot[0] = i32(index(0)) } }
    step { find; record found = at(u, spot[0]) })",
                              {8},
                              {{2}, {4}},
                              steps(4)});
}

TEST_F(SplitOnCpu, RunsNoLoopOnStaleGhosts) {
  expect_same_bits(device(), {R"(
    field n, steps : i32[1]
    boundary n = periodic
    kernel seed { n = i32(index(0) + 1) }
    kernel count {
      var x = n[1]
      while x != 1 { x = select(x % 2 == 0, x // 2, 3 * x + 1); steps += 1 }
    }
    kernel grow { n += steps % 5; reduce total = product(n | 1); reduce low = min(-n) }
    init { seed }
    step { count; grow })",
                              {97},
                              {{3}},
                              steps(3)});
}

}  // namespace
}  // namespace kernport::test
