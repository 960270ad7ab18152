// Kernels on the caller's own arrays: swaps, and which overlaps are safe.
#include "kernels/harness.hpp"

namespace kernport::test {
namespace {

using Values = std::vector<Exact>;

class BoundArrays : public KernelTest {
 protected:
  Memory memory_of(const Values& values) { return {device(), Numbers(Type::i32, values)}; }

  // Binds both fields of a kernel to views of one array, and runs it.
  Result<> run_on(const Memory& memory, const std::string& statements, const View& dst,
                  const View& src) {
    const std::string rank = std::to_string(dst.shape.size());
    const Simulation sim = load("field dst, src : i32[" + rank + "]; boundary src = periodic\n" +
                                    "kernel k { " + statements + " }",
                                dst.shape);
    KERNPORT_TRY(memory.bind(sim, "dst", dst));
    KERNPORT_TRY(memory.bind(sim, "src", src));
    return sim.run(1);
  }
};
KERNPORT_ON_EVERY_BACKEND(BoundArrays);

// The data goes round three names, so it is back in its own array only every third step.
constexpr std::string_view rotation = R"(
    field a, b, c : i32[1]
    kernel bump { a += 100 }
    step { bump; swap a, b; swap b, c })";

TEST_P(BoundArrays, HoldTheFieldOfTheirNameAfterAnyNumberOfSwaps) {
  const std::vector<Values> after = {{1, 2, 0, 4, 3},         {3, 4, 0, 6, 5},
                                     {5, 6, 0, 102, 101},     {101, 102, 0, 104, 103},
                                     {103, 104, 0, 106, 105}, {105, 106, 0, 202, 201}};
  for (const std::size_t first : {0, 1, 2, 3, 4}) {
    const Simulation sim = load(rotation, {2});
    const Memory memory = memory_of(after[0]);
    ASSERT_OK(memory.bind(sim, "a", {0, {2}, {1}}));
    ASSERT_OK(memory.bind(sim, "b", {4, {2}, {-1}}));
    write(sim, "c", {5, 6});
    ASSERT_OK(sim.run(first));
    EXPECT_EQ(memory.contents().values(), after[first]);
    ASSERT_OK(sim.run(5 - first));
    EXPECT_EQ(memory.contents().values(), after[5]);
    EXPECT_TRUE(holds(sim, "c", {203, 204}));
  }
}

TEST_P(BoundArrays, InTheCallersMemoryMayChangeBetweenRuns) {
  const Simulation sim = load(rotation, {2});
  std::vector<std::int32_t> a = {1, 2};
  if (!device_has(KERNPORT_FEATURE_HOST_MEMORY)) {
    EXPECT_TRUE(failed_with(sim.bind("a", a), Status::unsupported));
    return;
  }
  ASSERT_OK(sim.bind("a", a));
  ASSERT_OK(sim.run(1));
  EXPECT_EQ(a, (std::vector{0, 0}));
  a[1] = 7;
  ASSERT_OK(sim.run(2));
  EXPECT_EQ(a, (std::vector{101, 102}));
  EXPECT_TRUE(holds(sim, "b", {100, 107}));
}

TEST_P(BoundArrays, MayInterleave) {
  const Memory memory = memory_of({0, 1, 0, 2, 0, 3});
  ASSERT_OK(run_on(memory, "dst = src[1]", {0, {3}, {2}}, {1, {3}, {2}}));
  EXPECT_EQ(memory.contents().values(), (Values{2, 1, 3, 2, 1, 3}));
}

TEST_P(BoundArrays, MayBeTheTwoHalvesOfEachRow) {
  const Memory memory = memory_of({0, 0, 1, 2, 0, 0, 3, 4});
  ASSERT_OK(run_on(memory, "dst = src[1,0]", {0, {2, 2}, {4, 1}}, {2, {2, 2}, {4, 1}}));
  EXPECT_EQ(memory.contents().values(), (Values{3, 4, 1, 2, 1, 2, 3, 4}));
}

TEST_P(BoundArrays, MayBeOneAndTheSameInAPointwiseKernel) {
  Values before;
  Values after;
  for (int cell = 0; cell < 1001; ++cell) {
    before.push_back(cell);
    after.push_back(2 * cell + 1);
  }
  const Memory memory = memory_of(before);
  const View whole{0, {1001}, {1}};
  ASSERT_OK(run_on(memory, "dst = 2 * src + 1", whole, whole));
  EXPECT_EQ(memory.contents().values(), after);
}

TEST_P(BoundArrays, AreRefusedIfACellCouldReadWhatAnotherWrites) {
  const Values before = {1, 2, 3, 4, 5, 6};
  const Memory memory = memory_of(before);
  const auto refused = [&](const std::string& statements, const View& dst, const View& src) {
    return failed_with(run_on(memory, statements, dst, src), Status::bad_input, {"dst"});
  };
  EXPECT_TRUE(refused("dst = src", {0, {3}, {1}}, {2, {3}, {1}})) << "one cell in common";
  EXPECT_TRUE(refused("dst = src", {0, {4}, {1}}, {3, {4}, {-1}})) << "reversed";
  EXPECT_TRUE(refused("dst = src", {0, {3}, {2}}, {1, {3}, {1}})) << "other steps";
  EXPECT_TRUE(refused("dst = src", {0, {2, 2}, {2, 1}}, {0, {2, 2}, {1, 2}})) << "transposed";
  EXPECT_TRUE(refused("dst[1] = src", {0, {4}, {1}}, {0, {4}, {1}})) << "stored at an offset";
  EXPECT_TRUE(refused("dst += src", {0, {3}, {0}}, {3, {3}, {1}})) << "all cells in one place";
  EXPECT_EQ(memory.contents().values(), before);
}

// Compiled as two arrays, the second statement would read what the first has replaced.
TEST_P(BoundArrays, AreRefusedIfOneIsReadAfterAStoreToTheOther) {
  const Memory memory = memory_of({1, 2, 3});
  const View whole{0, {3}, {1}};
  for (const char* statements : {"dst = 7; reduce all = sum(src)", "dst = 7; src = 8"})
    EXPECT_TRUE(failed_with(run_on(memory, statements, whole, whole), Status::bad_input, {"dst"}))
        << statements;
  EXPECT_EQ(memory.contents().values(), (Values{1, 2, 3}));
}

TEST_P(BoundArrays, OfAFewCellsMaySpanMoreThanThirtyOneBits) {
  constexpr std::int64_t far = (std::int64_t{1} << 31) + 16;
  const Result<Buffer> buffer = device().allocate(far + 1);
  if (failed_with(buffer, Status::out_of_memory)) GTEST_SKIP() << buffer.error().message;
  const Simulation sim = load("field u : u8[1]; kernel k { u = 7 + index(0) }", {3});
  ASSERT_OK(sim.bind_array("u", {.type = KERNPORT_U8,
                                 .buffer = unwrap(buffer).get(),
                                 .rank = 1,
                                 .shape = {3},
                                 .strides = {far / 2}}));
  ASSERT_OK(sim.run(1));
  std::array<std::uint8_t, 1> last{};
  ASSERT_OK(unwrap(device().queue()).read(last, *buffer, far));
  EXPECT_EQ(last[0], 9);
}

TEST_P(BoundArrays, AreRefusedIfTheyDoNotFit) {
  const Simulation sim = load(rotation, {3});
  const Memory memory = memory_of({1, 2, 3, 4});
  EXPECT_TRUE(failed_with(memory.bind(sim, "a", {2, {3}, {1}}), Status::bad_input));
  EXPECT_TRUE(failed_with(memory.bind(sim, "a", {1, {3}, {-1}}), Status::bad_input));
  EXPECT_TRUE(failed_with(memory.bind(sim, "a", {0, {3}, {INT64_MIN}}), Status::bad_input));
  EXPECT_TRUE(failed_with(memory.bind(sim, "a", {0, {4}, {1}}), Status::bad_input));
  EXPECT_TRUE(failed_with(memory.bind(sim, "a", {0, {3, 1}, {1, 1}}), Status::bad_input));
  const Memory floats(device(), Numbers(Type::f32, 3));
  EXPECT_TRUE(failed_with(floats.bind(sim, "a", {0, {3}, {1}}), Status::bad_input, {"f32", "i32"}));
}

}  // namespace
}  // namespace kernport::test
