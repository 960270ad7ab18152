// What a team refuses, how it fails, and how its members see their cells.
#include <kernport/files.hpp>
#include <numeric>

#include "mpi/compare.hpp"
#include "support/temporary_directory.hpp"

namespace kernport::test {
namespace {

class InATeam : public DeviceTest {
 protected:
  const std::string& backend() const override { return backend_names.front(); }

  void expect_refusal(const std::string& text, const Split& split,
                      std::initializer_list<std::string_view> words) {
    run_in_team(split.members, [&](const kernport_team& team) {
      EXPECT_TRUE(failed_with(join(device(), &team, "field u, v : f32[2]\n" + text, {8, 8}, split),
                              Status::bad_input, words))
          << text;
    });
  }

  Parts parts_for(const std::string& text, const Shape& shape, int members) {
    Parts parts{};
    run_in_team(members, [&](const kernport_team& team) {
      const kernport_simulation_info info = unwrap(join(device(), &team, text, shape)).info();
      if (team.member == 0) parts = std::to_array(info.parts);
    });
    return parts;
  }
};

constexpr const char* drift = R"(
  field u, next : f32[1]
  boundary u = periodic
  kernel drift { next = u[1] }
  step { drift; swap u, next })";

TEST_F(InATeam, WhatCannotBeSplitIsRefusedByName) {
  expect_refusal("kernel turn { v = at(u, index(1), index(0)) }", {},
                 {"into 2 parts", "axis 0 or 1", "kernel 'turn' reads 'u' at an index"});
  expect_refusal("kernel toss { at(v, i32(u), i32(u)) = 1 }", {}, {"'toss' stores to 'v'"});
  expect_refusal("array a : f32[4, 4]\nkernel pick { a = at(u, index(0), index(1)) }", {},
                 {"kernel 'pick' reads 'u'"});
  expect_refusal("kernel tile group [4, 4] { v = u }", {}, {"kernel 'tile' has work groups"});
  expect_refusal("boundary u = halo\nkernel k { v = u[1,0] }", {}, {"the halo of 'u'"});
  expect_refusal("array n : i32[1]\nkernel k { let old = atomic n[0] += 1; v = old }", {},
                 {"what 'n' held before"});
  expect_refusal(
      "array a : f32[8, 8]\nboundary v = periodic\n"
      "kernel k { a[index(0), index(1)] += 1; v[1,1] = a[index(0), index(1)] }",
      {}, {"both reads and changes 'a'"});
  expect_refusal("state s = 0\nstep { s = at(u, i32(at(v, 0, 0)), 0) }", {},
                 {"a scalar statement reads 'u'"});
  expect_refusal(
      "boundary u = periodic\nboundary u axis 0 low = mirror\n"
      "kernel k { v = u[1,0] + u[-1,0] }",
      {2, {2, 1}}, {"periodic for 'u'"});
  expect_refusal("boundary u = nearest\nkernel k { v = u[3,3] }", {3}, {"too thin", "reach 3"});
  expect_refusal("", {11}, {"8 cells are too few for 11 parts"});
  expect_refusal("", {4, {3, 0}}, {"split as 3x0", "4 parts"});
  expect_refusal("", {2, {0, 0, 2}}, {"no axis 2"});
  EXPECT_TRUE(
      failed_with(join(device(), nullptr, drift, {8}, {1, {2}}), Status::bad_input, {"1 part"}));
}

TEST_F(InATeam, ThePartsHaveFewGhostsAndAvoidAxesThatCannotBeSplit) {
  const std::string cube = "field u, v : f32[3]\nboundary u = periodic\n";
  const std::string smooth = cube + "kernel k { v = laplacian(u) }";
  EXPECT_EQ(parts_for(smooth, {64, 64, 64}, 2), (Parts{2, 1, 1}));
  EXPECT_EQ(parts_for(smooth, {64, 64, 64}, 9), (Parts{3, 3, 1}));
  EXPECT_EQ(parts_for(smooth, {8, 8, 512}, 4), (Parts{1, 1, 4}));
  EXPECT_EQ(
      parts_for(cube + "kernel k { v = at(u, i32(u), index(1), index(2) + 1) }", {64, 8, 8}, 2),
      (Parts{1, 2, 1}));
}

TEST_F(InATeam, EachMemberReadsAndWritesItsOwnCells) {
  run_in_team(4, [&](const kernport_team& team) {
    const Simulation member =
        unwrap(join(device(), &team, "field u : i32[2](2)", {3, 5}, {4, {2, 2}}));
    const kernport_simulation_info info = member.info();
    EXPECT_EQ(member.shape(), (Shape{3, 5}));
    EXPECT_EQ(info.member, team.member);
    std::vector<std::int32_t> own;
    for (std::int64_t y = 0; y < info.own_shape[0]; ++y)
      for (std::int64_t x = 0; x < 2 * info.own_shape[1]; ++x)
        own.push_back(std::int32_t((info.own_first[0] + y) * 10 + 2 * info.own_first[1] + x));
    ASSERT_OK(member.write_own("u", own));

    std::vector<std::int32_t> some(18);
    std::vector<std::int32_t> expected(18);
    std::iota(expected.begin(), expected.end(), 7);
    ASSERT_OK(member.read_part("u", 7, some));
    EXPECT_EQ(some, expected);
    std::vector<std::int32_t> back(own.size());
    ASSERT_OK(member.read_own("u", back));
    EXPECT_EQ(back, own);

    std::vector<std::int32_t> all(30);
    EXPECT_TRUE(failed_with(member.read_own("u", all), Status::bad_input, {"owns"}));
    EXPECT_TRUE(failed_with(member.bind("u", all), Status::bad_input, {"'u' is split"}));
  });
}

TEST_F(InATeam, FilesTravelInChunksAndAFailureToWriteReachesAll) {
  const TemporaryDirectory directory;
  const auto path = [&](const char* name) { return (directory.path() / name).string(); };
  const Shape shape = {3, 300'000};
  std::vector<std::uint8_t> cells(900'000);
  for (std::size_t at = 0; at < cells.size(); ++at) cells[at] = std::uint8_t(at % 251);
  const Simulation whole = unwrap(join(device(), nullptr, "field u : u8[2]", shape));
  ASSERT_OK(whole.write("u", cells));
  ASSERT_OK(save_files(whole, {{"u", path("in.npy")}}));

  const Traffic traffic = run_in_team(3, [&](const kernport_team& team) {
    const Simulation member = unwrap(join(device(), &team, "field u : u8[2]", shape));
    EXPECT_TRUE(failed_with(load_file(member, "u", path(team.member == 2 ? "no.npy" : "in.npy")),
                            Status::bad_input, {"no.npy", "member 2 of 3"}));
    ASSERT_OK(load_file(member, "u", path("in.npy")));
    EXPECT_FALSE(save_files(member, {{"u", path("missing/out.npy")}}));
    ASSERT_OK(save_files(member, {{"u", path("out.npy")}}));
  });
  EXPECT_LT(traffic.largest, cells.size() / 3);
  ASSERT_OK(whole.write("u", std::vector<std::uint8_t>(cells.size())));
  ASSERT_OK(load_file(whole, "u", path("out.npy")));
  EXPECT_TRUE(unwrap(whole.read<std::uint8_t>("u")) == cells);
}

TEST_F(InATeam, MembersWithUnlikeTasksAreRefused) {
  run_in_team(2, [&](const kernport_team& team) {
    EXPECT_TRUE(failed_with(join(device(), &team, drift, {8 + team.member}), Status::bad_input,
                            {"different shapes"}));
    const Simulation member = unwrap(join(device(), &team, drift, {8}));
    EXPECT_TRUE(failed_with(member.run(team.member), Status::bad_input, {"different runs"}));
  });
}

TEST_F(InATeam, NoMemberFusesUnlessAllDo) {
  run_in_team(2, [&](const kernport_team& team) {
    const Simulation member = unwrap(join(device(), &team, R"(
      field u, next : f32[2]
      boundary u = constant(0)
      kernel spread over [:400] { next = laplacian(u) }
      step { spread; swap u, next })",
                                          {1024, 512}, {.fuse = 0}));
    constexpr std::uint64_t many = 1'000'000;
    const std::string alone = unwrap(member.explain(many));
    EXPECT_EQ(alone.find("steps are fused") != std::string::npos, team.member == 0) << alone;
    const Progress briefly = [](std::uint64_t done, std::uint64_t) { return done == 0; };
    EXPECT_TRUE(failed_with(member.run(many, briefly), Status::cancelled));
    EXPECT_EQ(member.info().fused_steps, 0);
  });
}

TEST_F(InATeam, OneMemberStopsAllAfterTheSameStep) {
  std::array<std::uint64_t, 3> stops{};
  run_in_team(3, [&](const kernport_team& team) {
    const Simulation member = unwrap(join(device(), &team, drift, {9}));
    Progress progress;
    if (team.member == 1) progress = [](std::uint64_t done, std::uint64_t) { return done == 0; };
    EXPECT_TRUE(failed_with(member.run(UINT32_MAX, progress), Status::cancelled));
    EXPECT_OK(member.run(2));
    stops[team.member] = member.iteration();
  });
  EXPECT_GT(stops[0], 2);
  EXPECT_EQ(std::ranges::count(stops, stops[0]), 3);
}

TEST_F(InATeam, AMemberThatFailsInTheMiddleOfARunEndsAllWithItsMessage) {
  static thread_local int waits_left = 0;
  static thread_local kernport_team real{};
  run_in_team(3, [&](const kernport_team& team) {
    kernport_team faulty = real = team;
    waits_left = 100;
    if (team.member == 2) {
      faulty.wait = [](void* context) {
        return --waits_left == 0 ? kernport_status{KERNPORT_VENDOR_FAILED} : real.wait(context);
      };
      faulty.failure = [](void*) { return "the cable is out"; };
    }
    const Simulation member = unwrap(join(device(), &faulty, drift, {9}));
    EXPECT_TRUE(failed_with(member.run(1000), Status::vendor_failed, {"the cable is out"}));
    EXPECT_TRUE(failed_with(member.run(1), Status::vendor_failed, {"the cable is out"}));
  });
}

TEST_F(InATeam, AProbeThatFoldsIntoAnotherPartIsRefused) {
  run_in_team(2, [&](const kernport_team& team) {
    const Simulation member = unwrap(join(device(), &team, R"(
      field u : f32[1]
      state s = 0
      boundary u = mirror
      step { s = at(u, -iteration()) })",
                                          {8}));
    ASSERT_OK(member.write("u", std::array<float, 8>{0, 1, 2, 3, 4, 5, 6, 7}));
    EXPECT_TRUE(failed_with(member.run(9), Status::bad_input, {"'u' further beyond its edge"}));
    EXPECT_EQ(unwrap(member.get("s")), 3);
  });
}

}  // namespace
}  // namespace kernport::test
