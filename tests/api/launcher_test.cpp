// Launchers, as a user meets them.
#include <gmock/gmock.h>

#include <kernport/launcher.hpp>
#include <numeric>

#include "support/backends.hpp"

namespace kernport::test {
namespace {

class Launchers : public BackendTest {
 protected:
  using Numbers = std::vector<std::int32_t>;
  enum : std::uint32_t { add, shift, total, spread, look_up };

  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    queue = unwrap(device().queue());
    launcher = unwrap(Launcher::create(program, device()));
  }
  Array holding(const Numbers& numbers) const {
    Array array = unwrap(Array::zeros(queue, KERNPORT_I32, {std::ssize(numbers)}));
    unwrap(array.upload(numbers));
    return array;
  }
  static Numbers in(const Array& array) { return unwrap(array.gather<std::int32_t>()); }

  const Program program = unwrap(Program::parse(R"(
    field x, y : i32[1]
    array table : i32[?]
    param times : i32 = 1
    boundary x = periodic
    kernel add { y += times * x + i32(iteration()) }
    kernel shift { y = x[1] }
    kernel total { reduce all = sum(x) }
    kernel spread { y = all }
    kernel look_up { y = table[x] })"));
  Queue queue;
  Launcher launcher;
};
KERNPORT_ON_EVERY_BACKEND(Launchers);

TEST_P(Launchers, TakeOtherArraysAndParametersAtEachCall) {
  const Array a = holding({1, 2, 3}), b = holding({10, 20, 30}), longer = holding({1, 2, 3, 4, 5});
  ASSERT_OK(launcher.enqueue(queue, add, {a, b}, {2}));
  ASSERT_OK(launcher.enqueue(queue, add, {b, a}, {}, 100));
  ASSERT_OK(launcher.enqueue(queue, add, {longer, longer}));
  EXPECT_EQ(in(b), (Numbers{12, 24, 36}));
  EXPECT_EQ(in(a), (Numbers{113, 126, 139}));
  EXPECT_EQ(in(longer), (Numbers{2, 4, 6, 8, 10}));
  EXPECT_OK(launcher.enqueue(queue, add, {holding({}), holding({})}));
}

TEST_P(Launchers, AreRecordedWithTheirReductions) {
  const Array x = holding({1, 2, 3}), y = holding({0, 0, 0});
  EXPECT_TRUE(failed_with(launcher.enqueue(queue, spread, {x, y}), Status::bad_input, {"'all'"}));
  const Graph graph = unwrap(queue.record_graph([&]() -> Result<> {
    KERNPORT_TRY(launcher.enqueue(queue, total, {x}));
    return launcher.enqueue(queue, spread, {{}, x});
  }));
  EXPECT_EQ(in(x), (Numbers{1, 2, 3}));
  ASSERT_OK(queue.replay(graph));
  ASSERT_OK(queue.replay(graph));
  EXPECT_EQ(unwrap(launcher.get(queue, "all")), 18.0);
  EXPECT_EQ(unwrap(launcher.get_scalar(queue, "all")).as.integer, 18);
  EXPECT_EQ(in(x), (Numbers{18, 18, 18}));
}

TEST_P(Launchers, GiveEachOpenExtentThatOfItsArray) {
  const Array x = holding({0, 1, 5}), y = holding({0, 0, 0});
  ASSERT_OK(launcher.enqueue(queue, look_up, {x, y, holding({7, 8})}));
  EXPECT_EQ(in(y), (Numbers{7, 8, 8}));
  ASSERT_OK(launcher.enqueue(queue, look_up, {x, y, holding({4, 5, 6})}));
  EXPECT_EQ(in(y), (Numbers{4, 5, 6}));
}

TEST_P(Launchers, CheckEachCallThoughALikeOneHasPassed) {
  const Array x = holding({1, 2, 3}), y = holding({0, 0, 0});
  const auto refuses = [&](const std::vector<Array>& arrays, const char* words) {
    return failed_with(launcher.enqueue(queue, shift, arrays), Status::bad_input, {words});
  };
  ASSERT_OK(launcher.enqueue(queue, shift, {x, y}));
  EXPECT_TRUE(refuses({x, x}, "overlap"));
  EXPECT_TRUE(refuses({x}, "needs an array for 'y'"));
  EXPECT_TRUE(refuses({x, holding({1, 2})}, "has the shape 3"));
  EXPECT_TRUE(refuses({x, unwrap(Array::zeros(queue, KERNPORT_F32, {3}))}, "the data is f32"));
  EXPECT_TRUE(refuses({x, y, x, y}, "has 3 fields"));
  EXPECT_TRUE(failed_with(launcher.enqueue(queue, 5, {x, y}), Status::bad_input, {"no kernel 5"}));
}

TEST_P(Launchers, SeeWhereWrappedMemoryLies) {
  if (!device_has(KERNPORT_FEATURE_ADDRESSES)) GTEST_SKIP() << "its buffers have no addresses";
  Numbers numbers(200);
  std::iota(numbers.begin(), numbers.end(), 0);
  const Array all = holding(numbers), y = holding(Numbers(64));
  const auto from = [&](int first) {
    void* const address = static_cast<std::int32_t*>(unwrap(all.buffer().native())) + first;
    return unwrap(
        Array::over(queue, unwrap(device().wrap_buffer(address, 256)), KERNPORT_I32, {64}));
  };
  for (const int first : {0, 1, 2}) {
    ASSERT_OK(launcher.enqueue(queue, shift, {from(first), y}));
    EXPECT_EQ(in(y).front(), first + 1);
  }
  EXPECT_OK(launcher.enqueue(queue, shift, {from(0), from(64)}));
  EXPECT_TRUE(failed_with(launcher.enqueue(queue, shift, {from(0), from(32)}), Status::bad_input,
                          {"overlap"}));
}

TEST(Programs, SayWhatTheirKernelsUse) {
  const Program program = unwrap(Program::parse(R"(
    field a, b, c, d, e : f32[1]
    array bins : i32[4]
    kernel first { b += a; reduce low = min(a) }
    kernel second { bins[i32(a - low)] = 1; reduce high = max(e) }
    step { first; second; swap c, d })"));
  constexpr kernport_use reads = KERNPORT_READS, writes = KERNPORT_WRITES;
  EXPECT_THAT(unwrap(program.uses_of(0)).fields,
              testing::ElementsAre(reads, reads | writes, 0, 0, 0, 0));
  EXPECT_THAT(unwrap(program.uses_of(1)).reductions, testing::ElementsAre(reads, writes));
  std::string changed;
  for (const kernport_field_info& field : program.fields())
    if (field.is_changed != 0) changed += std::string(field.name) + " ";
  EXPECT_EQ(changed, "b c d bins ");
}

}  // namespace
}  // namespace kernport::test
