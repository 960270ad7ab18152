// Arrays and series, as a user meets them.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <kernport/arrays.hpp>
#include <kernport/series.hpp>
#include <numeric>
#include <set>

#include "support/backends.hpp"
#include "support/temporary_directory.hpp"

namespace kernport::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Ints = std::vector<std::int32_t>;

Ints counting(std::size_t count) {
  Ints numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Ints cells_of(const Result<Array>& array) { return unwrap(unwrap(array).gather<std::int32_t>()); }

class Arrays : public BackendTest {
 protected:
  const Queue& queue() {
    if (!queue_) queue_ = unwrap(device().queue());
    return queue_;
  }
  Array zeros(const Shape& shape, const ArrayOptions& options = {},
              kernport_type type = KERNPORT_I32) {
    return unwrap(Array::zeros(queue(), type, shape, options));
  }
  // 0, 1, 2 and so on, in C order.
  Array counted(const Shape& shape, const ArrayOptions& options = {}) {
    Array array = zeros(shape, options);
    unwrap(array.upload(counting(array.size())));
    return array;
  }
  Ints in_memory(const Array& array) { return unwrap(queue().read<std::int32_t>(array.buffer())); }

 private:
  Queue queue_;
};
KERNPORT_ON_EVERY_BACKEND(Arrays);

TEST_P(Arrays, AreSlicedAsInPython) {
  const Array a = counted({3, 4});
  EXPECT_THAT(cells_of(a.slice({1})), ElementsAre(4, 5, 6, 7));
  EXPECT_THAT(cells_of(a.slice({{}, -1})), ElementsAre(3, 7, 11));
  EXPECT_THAT(cells_of(a.slice({{1, {}}, {1, -1}})), ElementsAre(5, 6, 9, 10));
  EXPECT_THAT(cells_of(a.slice({{{}, {}, -2}, {-99, 99, 3}})), ElementsAre(8, 11, 0, 3));
  EXPECT_THAT(cells_of(a.slice({0, {2, 0, -1}})), ElementsAre(2, 1));
  EXPECT_THAT(cells_of(a.slice({{0, 9, INT64_MAX}, {{}, {}, INT64_MIN}})), ElementsAre(3));
  EXPECT_THAT(unwrap(a.gather<std::int32_t>({2, 1})), ElementsAre(9));
  EXPECT_THAT(cells_of(a.transpose()), ElementsAre(0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11));
  EXPECT_THAT(unwrap(counted({2, 3, 4}).transpose({1, 2, 0})).strides(), ElementsAre(4, 1, 12));

  const Array none = unwrap(a.slice({{2, 1}}));
  EXPECT_THAT(none.shape(), ElementsAre(0, 4));
  ASSERT_OK(none.fill(7));
  EXPECT_EQ(cells_of(a), counting(12));
}

TEST_P(Arrays, HoldComponentsApartOrTogether) {
  const Array apart = counted({2, 2}, {.components = 3});
  const Array together = zeros({2, 2}, {.components = 3, .layout = KERNPORT_ARRAY_OF_STRUCTS});
  EXPECT_THAT(in_memory(apart), ElementsAre(0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11));
  ASSERT_OK(together.copy_from(apart));
  EXPECT_EQ(in_memory(together), counting(12));
  EXPECT_THAT(cells_of(together.component(1)), ElementsAre(1, 4, 7, 10));
}

TEST_P(Arrays, OfFiveAxesAreCopiedBetweenAnyLayouts) {
  const Array reversed = zeros({2, 3, 2, 3, 2});
  ASSERT_OK(unwrap(reversed.transpose()).copy_from(counted({2, 3, 2, 3, 2})));
  Ints expected(72);
  for (int at = 0; at < 72; ++at)
    expected[at] = at % 2 * 36 + at / 2 % 3 * 12 + at / 6 % 2 * 6 + at / 12 % 3 * 2 + at / 36;
  EXPECT_EQ(in_memory(reversed), expected);
}

TEST_P(Arrays, AreFilledInTheOrderOfTheirQueue) {
  const Array a = unwrap(Array::ones(queue(), KERNPORT_I32, {2, 3}));
  const Array before = zeros({2, 3});
  ASSERT_OK(before.copy_from(a));
  ASSERT_OK(unwrap(a.slice({1})).fill(-2));
  ASSERT_OK(unwrap(a.slice({{}, 1})).fill(5));
  EXPECT_THAT(cells_of(before), Each(1));
  EXPECT_THAT(cells_of(a), ElementsAre(1, 5, 1, -2, 5, -2));
}

TEST_P(Arrays, AreFilledWithTheValueInTheirOwnType) {
  const Array wide = zeros({3}, {}, KERNPORT_U64);
  ASSERT_OK(unwrap(wide.slice({{{}, {}, 2}})).fill(UINT64_MAX - 1));
  EXPECT_THAT(unwrap(wide.gather<std::uint64_t>()), ElementsAre(UINT64_MAX - 1, 0, UINT64_MAX - 1));
  const Array half = zeros({2}, {}, KERNPORT_F16);
  ASSERT_OK(half.fill(0.1));
  EXPECT_THAT(unwrap(half.gather<Float16>()), Each(Float16{0x2E66}));
}

TEST_P(Arrays, ThatOverlapAreCopiedAsIfThroughAThird) {
  const Array a = counted({5});
  ASSERT_OK(unwrap(a.slice({{1, {}}})).copy_from(unwrap(a.slice({{{}, -1}}))));
  EXPECT_THAT(cells_of(a), ElementsAre(0, 0, 1, 2, 3));
  ASSERT_OK(a.copy_from(unwrap(a.slice({{{}, {}, -1}}))));
  EXPECT_THAT(cells_of(a), ElementsAre(3, 2, 1, 0, 0));
}

TEST_P(Arrays, TradeTheirCells) {
  const Array a = counted({3, 2});
  ASSERT_OK(unwrap(a.component(0)).swap_cells(unwrap(a.component(1))));
  EXPECT_THAT(cells_of(a), ElementsAre(1, 0, 3, 2, 5, 4));
}

TEST_P(Arrays, OnTwoQueuesAreCopiedInTheOrderOfBoth) {
  const Array from = unwrap(Array::ones(unwrap(device().queue()), KERNPORT_I32, {1 << 20}));
  const Array to = zeros({1 << 20});
  ASSERT_OK(to.copy_from(from));
  ASSERT_OK(from.fill(2));
  EXPECT_TRUE(cells_of(to) == Ints(1 << 20, 1));
}

TEST_P(Arrays, MeetStridedHostMemory) {
  const Array a = zeros({2, 3});
  ASSERT_OK(a.upload(counting(6), {1, 2}));
  EXPECT_THAT(cells_of(a), ElementsAre(0, 2, 4, 1, 3, 5));

  Ints host(13, -1);
  ASSERT_OK(a.download(host, {8, 2}));
  EXPECT_THAT(host, ElementsAre(0, -1, 2, -1, 4, -1, -1, -1, 1, -1, 3, -1, 5));
  ASSERT_OK(a.upload(Ints{7, 8, 9}, {0, 1}));
  EXPECT_THAT(cells_of(a), ElementsAre(7, 8, 9, 7, 8, 9));
}

TEST_P(Arrays, LargerThanTheirStageAreRearrangedInParts) {
  constexpr std::int64_t cells = (8 << 20) + 1;
  const Array a = counted({cells}, {.components = 2});
  EXPECT_THAT(cells_of(a.slice({{{}, {}, cells / 2}, 1})), ElementsAre(1, cells, 2 * cells - 1));
  EXPECT_TRUE(cells_of(a) == counting(2 * cells));
}

TEST_P(Arrays, InPinnedMemoryAreReachedByTheHostAndByWork) {
  if (!device().supports("pinned/1")) GTEST_SKIP() << "the device has no pinned memory";
  const Array pinned = zeros({2, 3}, {.memory = KERNPORT_MEMORY_PINNED});
  const std::span host = pinned.buffer().on_host<std::int32_t>();
  host[4] = 40;
  const Array turned = zeros({3, 2});
  ASSERT_OK(turned.copy_from(unwrap(pinned.transpose())));
  EXPECT_THAT(cells_of(turned), ElementsAre(0, 0, 0, 40, 0, 0));

  ASSERT_OK(unwrap(pinned.slice({{}, 2})).copy_from(unwrap(counted({2, 2}).component(1))));
  ASSERT_OK(queue().finish());
  EXPECT_THAT(Ints(host.begin(), host.end()), ElementsAre(0, 0, 1, 0, 40, 3));
}

TEST_P(Arrays, DrawTheLanguagesRandomNumbersInAnyLayout) {
  const Device cpu = unwrap(Device::open({.backend = "cpu"}));
  const Program program =
      unwrap(Program::parse("field u : f32[2]\nkernel random { u = uniform(77) }", "random.kern"));
  const Simulation judge = unwrap(Simulation::create(program, {5, 9}, {.device = cpu}));
  ASSERT_OK(judge.run(1));
  const Array turned = unwrap(zeros({9, 5}, {}, KERNPORT_F32).transpose());
  ASSERT_OK(turned.random(77));
  EXPECT_EQ(unwrap(turned.gather<float>()), unwrap(judge.read<float>("u")));

  const Array five = zeros({1, 1, 2, 2, 3}, {}, KERNPORT_F32);
  ASSERT_OK(five.random(77));
  const std::vector<float> drawn = unwrap(five.gather<float>());
  EXPECT_EQ(std::set(drawn.begin(), drawn.end()).size(), 12);
}

TEST_P(Arrays, FillTheirGhostsAsNumPyPads) {
  const auto padded = [&](std::int64_t cells, std::uint32_t ghosts, kernport_ghost_kind kind) {
    const Array a = counted({cells}, {.ghosts = ghosts});
    unwrap(a.sync_ghosts(kind, 9));
    return cells_of(a.with_ghosts());
  };
  EXPECT_THAT(padded(3, 2, KERNPORT_GHOST_PERIODIC), ElementsAre(1, 2, 0, 1, 2, 0, 1));
  EXPECT_THAT(padded(3, 2, KERNPORT_GHOST_NEAREST), ElementsAre(0, 0, 0, 1, 2, 2, 2));
  EXPECT_THAT(padded(3, 2, KERNPORT_GHOST_REFLECT), ElementsAre(1, 0, 0, 1, 2, 2, 1));
  EXPECT_THAT(padded(3, 2, KERNPORT_GHOST_MIRROR), ElementsAre(2, 1, 0, 1, 2, 1, 0));
  EXPECT_THAT(padded(3, 2, KERNPORT_GHOST_CONSTANT), ElementsAre(9, 9, 0, 1, 2, 9, 9));
  EXPECT_THAT(padded(2, 3, KERNPORT_GHOST_PERIODIC), ElementsAre(1, 0, 1, 0, 1, 0, 1, 0));
  EXPECT_THAT(padded(2, 3, KERNPORT_GHOST_REFLECT), ElementsAre(1, 1, 0, 0, 1, 1, 0, 0));
  EXPECT_THAT(padded(2, 3, KERNPORT_GHOST_MIRROR), ElementsAre(1, 0, 1, 0, 1, 0, 1, 0));
}

TEST_P(Arrays, FillCornersAndTakeARuleForEachSide) {
  const Array whole = counted({4, 4});
  const Array inside = unwrap(whole.interior({1, 1}));
  ASSERT_OK(inside.sync_ghosts({KERNPORT_GHOST_PERIODIC,
                                KERNPORT_GHOST_PERIODIC,
                                KERNPORT_GHOST_KEEP,
                                {KERNPORT_GHOST_CONSTANT, -1}}));
  EXPECT_THAT(cells_of(whole), ElementsAre(8, 9, 10, -1, 4, 5, 6, -1, 8, 9, 10, -1, 4, 5, 6, -1));
  ASSERT_OK(inside.sync_ghosts());
  EXPECT_THAT(cells_of(whole), ElementsAre(10, 9, 10, 9, 6, 5, 6, 5, 10, 9, 10, 9, 6, 5, 6, 5));
}

TEST_P(Arrays, WithGhostsKeepLongRowsAlignedAndComponentsApart) {
  const Array a = counted({2, 130}, {.components = 2, .ghosts = 1});
  EXPECT_EQ(a.get()->offset % 32, 0);
  EXPECT_THAT(a.strides(), ElementsAre(160, 1, 4 * 160));
  const Array second = unwrap(a.component(1));
  ASSERT_OK(second.sync_ghosts());
  EXPECT_THAT(cells_of(unwrap(a.with_ghosts()).slice({0, 0})), ElementsAre(0, 519));
  EXPECT_EQ(cells_of(a), counting(520));
}

constexpr std::string_view sums = R"(
  field u, next : i32[2]
  boundary u = periodic
  kernel add { next = u[-1,-1] + 100 * u[0,1] })";

TEST_P(Arrays, TakeAKernelCalledByName) {
  const Array u = zeros({2, 3});
  const Array next = unwrap(zeros({3, 2}).transpose());
  const Program program = unwrap(Program::parse(sums, "sums.kern"));
  const Simulation kernels = unwrap(on_arrays(program, {{"u", u}, {"next", next}}));
  ASSERT_OK(u.copy_from(counted({2, 3})));
  ASSERT_OK(kernels.call("add"));
  EXPECT_THAT(cells_of(next), ElementsAre(105, 203, 4, 402, 500, 301));

  ASSERT_OK(bind_arrays(kernels, {{"u", next}, {"next", u}}));
  ASSERT_OK(next.fill(1));
  ASSERT_OK(kernels.call("add"));
  EXPECT_THAT(cells_of(u), Each(101));
}

TEST_P(Arrays, GiveTheirShapeToAnArrayOfTheLanguage) {
  const Program program =
      unwrap(Program::parse("field u : i32[1]\narray table : i32[?]\nkernel look { u = 10 * "
                            "table[u] + extent(table, 0) }",
                            "look.kern"));
  const Array u = counted({3});
  const Array table = unwrap(counted({5}).slice({{{}, {}, -1}}));
  ASSERT_OK(unwrap(on_arrays(program, {{"table", table}, {"u", u}})).call("look"));
  EXPECT_THAT(cells_of(u), ElementsAre(45, 35, 25));
  EXPECT_TRUE(failed_with(on_arrays(program, {{"table", table}}), Status::bad_input, {"shape"}));
}

TEST_P(Arrays, LendTheirGhostsToTheRuleHalo) {
  const Program program = unwrap(Program::parse(
      "field u, next : i32[2]\nboundary u = halo\nkernel add { next = u[-1,-1] + 100 * u[0,1] }",
      "halo.kern"));
  const Array u = counted({2, 3}, {.ghosts = 1});
  const Array next = zeros({2, 3});
  const Simulation kernels = unwrap(on_arrays(program, {{"u", u}, {"next", next}}));
  ASSERT_OK(u.sync_ghosts());
  ASSERT_OK(kernels.call("add"));
  EXPECT_THAT(cells_of(next), ElementsAre(105, 203, 4, 402, 500, 301));
  ASSERT_OK(u.sync_ghosts(KERNPORT_GHOST_CONSTANT, 9));
  ASSERT_OK(kernels.call("add"));
  EXPECT_THAT(cells_of(next), ElementsAre(109, 209, 909, 409, 500, 901));
}

TEST_P(Arrays, LendDeepGhostsAndCornersToVectors) {
  const Program program = unwrap(
      Program::parse("field u, next : i32[2]\nboundary u = halo\n"
                     "kernel add { next = u[-2,-2] + 3 * u[0,-1] + 5 * u[0,1] + 7 * u[2,2] }",
                     "halo.kern"));
  // The interiors of the second and the third have aligned rows.
  for (const Array& u : {zeros({3, 37}, {.ghosts = 2}), zeros({3, 131}, {.ghosts = 2}),
                         unwrap(zeros({7, 64}).interior({2, 16}))}) {
    const Array whole = unwrap(u.with_ghosts());
    ASSERT_OK(whole.upload(counting(whole.size())));
    const auto pitch = static_cast<int>(whole.shape()[1]);
    Ints expected = cells_of(u);
    for (int& at : expected)
      at = (at - 2 * pitch - 2) + 3 * (at - 1) + 5 * (at + 1) + 7 * (at + 2 * pitch + 2);
    for (const char* schedule : {"", "lanes=4"}) {
      const Array next = zeros(u.shape(), {.ghosts = 1});
      ASSERT_OK(unwrap(on_arrays(program, {{"u", u}, {"next", next}}, {.schedule = schedule}))
                    .call("add"));
      EXPECT_EQ(cells_of(next), expected) << "rows of " << u.shape()[1] << ", " << schedule;
    }
  }
}

TEST_P(Arrays, AreRefusedWhereAHaloIsMissingOrStoredTo) {
  const Program program = unwrap(Program::parse(
      "field u, next : i32[1]\nboundary u = halo\nkernel k { next = u[2] }", "halo.kern"));
  const auto call = [&](const Array& u, const Array& next) {
    return unwrap(on_arrays(program, {{"u", u}, {"next", next}})).call("k");
  };
  const Array all = zeros({8});
  const Array u = unwrap(unwrap(all.slice({{0, 6}})).interior({2}));
  EXPECT_OK(call(u, unwrap(all.slice({{6, 8}}))));
  EXPECT_TRUE(failed_with(call(u, unwrap(all.slice({{5, 7}}))), Status::bad_input,
                          {"overlaps the halo of 'u'"}));
  EXPECT_TRUE(failed_with(call(zeros({130}, {.ghosts = 1}), zeros({130})), Status::bad_input,
                          {"halo of 'u'", "ghost layers"}));
}

TEST_P(Arrays, AreTheCallersHostMemoryWithNoCopy) {
  if (!device().supports("borrow/1")) GTEST_SKIP() << "the device cannot reach host memory";
  Ints pairs = {0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0};
  const Buffer mine = unwrap(device().borrow(std::span(pairs)));
  const Array both = unwrap(Array::over(queue(), mine, KERNPORT_I32, {2, 3, 2}));
  const Simulation kernels =
      unwrap(on_arrays(unwrap(Program::parse(sums, "sums.kern")),
                       {{"u", unwrap(both.component(0))}, {"next", unwrap(both.component(1))}}));
  ASSERT_OK(kernels.call("add"));
  EXPECT_THAT(pairs, ElementsAre(0, 105, 1, 203, 2, 4, 3, 402, 4, 500, 5, 301));
}

TEST_P(Arrays, KeepTheOwnerOfTheirMemoryUntilTheirWorkHasEnded) {
  if (!device().supports("borrow/1")) GTEST_SKIP() << "the device cannot reach host memory";
  Ints cells(1 << 20);
  std::int32_t last_at_the_end = 0;
  {
    const Buffer mine = unwrap(device().borrow(std::span(cells)));
    ASSERT_OK(mine.keep_alive({&cells, [&](const Ints* done) { last_at_the_end = done->back(); }}));
    EXPECT_TRUE(failed_with(mine.keep_alive(nullptr), Status::bad_input, {"already"}));
    ASSERT_OK(unwrap(Array::over(queue(), mine, KERNPORT_I32, {1 << 20})).fill(7));
  }
  ASSERT_OK(queue().finish());
  EXPECT_EQ(last_at_the_end, 7);
}

TEST_P(Arrays, DrawTheSameNumbersAfterARecordingThatIsNeverReplayed) {
  const Array u = zeros({8}, {}, KERNPORT_F32);
  const Array other = unwrap(Array::zeros(unwrap(device().queue()), KERNPORT_F32, {8}));
  ASSERT_OK(other.random(5));
  ASSERT_OK(device().trim_pool());
  ASSERT_OK(queue().fill(unwrap(device().allocate(8)), -1));  // which the pool hands out next
  ASSERT_OK(queue().finish());
  ASSERT_OK(queue().record_graph([&] { return u.random(1); }));
  ASSERT_OK(u.random(5));
  EXPECT_EQ(unwrap(u.gather<float>()), unwrap(other.gather<float>()));
}

TEST_P(Arrays, ThatAreRefusedLeaveASimulationAsItWas) {
  const Program program = unwrap(Program::parse("field u : i32[1]\narray pairs : i32[?](2)"));
  const Simulation sim = unwrap(on_arrays(program, {{"u", zeros({4})}}));
  EXPECT_TRUE(failed_with(bind_arrays(sim, {{"pairs", zeros({5, 3})}}), Status::bad_input));
  EXPECT_OK(bind_arrays(sim, {{"pairs", zeros({6, 2})}}));
  EXPECT_TRUE(failed_with(queue().record_graph([&] { return sim.run(3); }), Status::bad_input,
                          {"recording"}));
  EXPECT_EQ(sim.iteration(), 0u);
}

TEST_P(Arrays, AreTheCallersDeviceMemoryWithNoCopy) {
  if (!device().supports("native/1")) GTEST_SKIP() << "the device has no native handles";
  const Array theirs = counted({6});
  const Buffer wrapped = unwrap(device().wrap_buffer(unwrap(theirs.buffer().native()), 24));
  ASSERT_OK(unwrap(Array::over(queue(), wrapped, KERNPORT_I32, {2}, {-3}, 4)).fill(-1));
  EXPECT_THAT(cells_of(theirs), ElementsAre(0, -1, 2, 3, -1, 5));
}

TEST_P(Arrays, NameTheirMistakes) {
  const auto refused = [](const auto& result, std::string_view words) {
    EXPECT_TRUE(failed_with(result, Status::bad_input, {words}));
  };
  const auto over = [&](const Array& a, const Shape& shape, const Array::Strides& strides) {
    return Array::over(queue(), a.buffer(), KERNPORT_I32, shape, strides);
  };
  const Array a = counted({2, 3});
  Ints host(6);
  refused(Array::zeros(queue(), 99, {1}), "99 is not a type");
  refused(Array::zeros(queue(), KERNPORT_U8, {2, -1}), "negative extent");
  refused(Array::zeros(queue(), KERNPORT_U8, {INT64_MAX, 2}), "too large");
  refused(Array::zeros(queue(), KERNPORT_U8, Shape(5, 1), {.components = 2}), "at most 5 axes");
  refused(over(a, {7}, {}), "outside its buffer of 6 elements");
  refused(over(a, {3}, {INT64_MAX}), "outside its buffer");
  refused(over(a, {3}, {1, 1}), "one stride for each axis");
  refused(unwrap(over(a, {2}, {0})).fill(1), "cells overlap each other");
  refused(Array().slice({}), "the array has no buffer");
  refused(a.slice({0, 3}), "the index 3 is off axis 1, which has 3 cells");
  refused(a.slice({0, 0, 0}), "3 slices for an array of 2 axes");
  refused(a.slice({{0, 1, 0}}), "step of a slice cannot be 0");
  refused(a.transpose({0, 0}), "each of the array's 2 axes once");
  refused(a.interior({1}), "axis 0 has 2 cells");
  refused(a.fill(0.5), "i32, which cannot hold 0.5");
  refused(a.random(1), "f32 or f64, but the array is i32");
  refused(a.copy_from(zeros({3, 2})), "one is i32 2x3 and the other i32 3x2");
  refused(a.swap_cells(a), "overlap");
  refused(a.upload(std::vector<float>(6)), "the array is i32, but the data is f32");
  refused(a.upload(Ints(5)), "6 elements, but the data has 5");
  refused(a.download(host, {4, 1}), "beyond the host's 6 elements");
  refused(a.download(host, {3, -1}), "cannot be negative");
  refused(a.sync_ghosts(), "no ghost layers");
  refused(zeros({2, 2}, {.ghosts = 1}).sync_ghosts({KERNPORT_GHOST_KEEP, KERNPORT_GHOST_KEEP}),
          "1 rule or 4, not 2");
  const Array elsewhere(unwrap(device().queue()), *a.get());
  refused(on_arrays(unwrap(Program::parse(sums, "sums.kern")), {{"u", a}, {"next", elsewhere}}),
          "one queue");
  EXPECT_EQ(cells_of(a), counting(6));
}

class Frames : public BackendTest {
 protected:
  Simulation counter(const Shape& shape) const {
    const Program program = unwrap(Program::parse("field u : i32[2]\nkernel k { u += 1 }", "k"));
    return unwrap(Simulation::create(program, shape, {.device = device()}));
  }
  std::string path(const std::string& name) const { return (directory_ / name).string(); }
  std::string text_in(const std::string& name) const {
    std::ifstream file(path(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }
  Ints cells_in(const Simulation& simulation, const std::string& name) const {
    unwrap(load_file(simulation, "u", path(name)));
    return unwrap(simulation.read<std::int32_t>("u"));
  }

 private:
  TemporaryDirectory directory_;
};
KERNPORT_ON_EVERY_BACKEND(Frames);

TEST_P(Frames, HoldTheFieldsOfTheirMomentAndAreListedWithTheirTimes) {
  const Simulation simulation = counter({300, 1001});
  const Series series =
      unwrap(Series::create(simulation, {{"u", path("u.npy")}, {"u", path("u.pvd")}}));
  for (const double time : {0.25, 0.5}) {
    ASSERT_OK(simulation.advance(3));
    ASSERT_OK(series.add(simulation.iteration(), time));
  }
  ASSERT_OK(simulation.advance(3));
  ASSERT_OK(series.wait());
  EXPECT_TRUE(cells_in(simulation, "u_000003.npy") == Ints(300 * 1001, 3));
  EXPECT_TRUE(cells_in(simulation, "u_000006.npy") == Ints(300 * 1001, 6));
  EXPECT_THAT(text_in("u.pvd"), HasSubstr(R"(timestep="0.5" part="0" file="u_000006.vti")"));
  EXPECT_TRUE(failed_with(series.add(6), Status::bad_input, {"cannot follow one of step 6"}));
}

#ifndef _WIN32
TEST_P(Frames, AreWrittenWhileTheStepsGoOn) {
  const Simulation simulation = counter({1, 2});
  const Series series = unwrap(Series::create(simulation, {{"u", path("u.npy")}}));
  ASSERT_EQ(mkfifo(path("u_000065.npy").c_str(), 0600), 0);  // it takes nothing until it is read
  ASSERT_OK(simulation.advance('A'));
  ASSERT_OK(series.add(simulation.iteration()));
  EXPECT_OK(simulation.advance(10));
  EXPECT_THAT(text_in("u_000065.npy"), testing::EndsWith(std::string("A\0\0\0", 4)));
  EXPECT_OK(series.wait());
}
#endif

TEST_P(Frames, AreWrittenAtOnceWhereThereIsNoRoomForACopy) {
  const Simulation simulation = counter({300, 1001});
  ASSERT_OK(simulation.advance(2));
  const Series series = unwrap(Series::create(simulation, {{"u", path("u.npy")}}));
  ASSERT_OK(device().limit_pool(unwrap(device().pool()).used_bytes));
  EXPECT_OK(series.add(2));
  ASSERT_OK(device().limit_pool(0));
  EXPECT_TRUE(cells_in(simulation, "u_000002.npy") == Ints(300 * 1001, 2));
}

TEST_P(Frames, ThatCannotBeWrittenFailTheNextCallAndStayOutOfTheIndex) {
  const Series series = unwrap(Series::create(counter({2, 2}), {{"u", path("u.vti")}}));
  std::filesystem::create_directory(path("u_000001.vti"));
  ASSERT_OK(series.add(1));
  EXPECT_TRUE(failed_with(series.add(2), Status::io_failed, {"u_000001.vti"}));
  ASSERT_OK(series.add(2));
  ASSERT_OK(series.wait());
  EXPECT_THAT(text_in("u.pvd"), AllOf(HasSubstr("u_000002"), Not(HasSubstr("u_000001"))));
}

}  // namespace
}  // namespace kernport::test
