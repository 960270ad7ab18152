// Copies of boxes, within the host and between devices, with and without the plugin's help.
#include <numeric>

#include "runtime/work_fixture.hpp"

namespace kernport::test {
namespace {

// A graph may run one copy on several queues at once, so no two parts of it may share a place.
class CopiesWithinTheHost : public WithAndWithout {
 protected:
  CopiesWithinTheHost() : WithAndWithout({"host_call/1"}, {"pinned/1"}) {}
};
KERNPORT_EMULATED_AND_NATIVE(CopiesWithinTheHost);

TEST_P(CopiesWithinTheHost, TakeNoDeviceMemoryOrAPlaceForEachByte) {
  const Buffer from = unwrap(device.allocate_pinned(5 * mebibyte));
  const Buffer to = unwrap(device.allocate_pinned(from.size()));
  std::iota(from.on_host<int>().begin(), from.on_host<int>().end(), 0);
  const std::uint64_t before = unwrap(device.pool()).used_bytes;
  const Graph graph = unwrap(device.graph());
  ASSERT_OK(graph.copy({}, to, 0, from, 0, to.size()));
  EXPECT_EQ(unwrap(device.pool()).used_bytes - before, is_native() ? 0 : to.size());
  ASSERT_OK(queue.replay(graph));
  ASSERT_OK(queue.finish());
  EXPECT_TRUE(std::ranges::equal(to.on_host<int>(), from.on_host<int>()));
}

TEST_P(CopiesWithinTheHost, MoveBoxesInQueueOrder) {
  const Buffer pinned = unwrap(device.allocate_pinned(4));
  std::string back(6, '.');
  ASSERT_OK(queue.write_box(pinned, {}, std::string_view("ab-cd"), {0, 3}, {2, 2}));
  ASSERT_OK(queue.read_box(back, {0, 4}, pinned, {}, {2, 2}));
  ASSERT_OK(queue.finish());
  EXPECT_EQ(back, "ab..cd");
}

class Copies : public WithAndWithout {
 protected:
  Copies() : WithAndWithout({"peer_copy/1", "strided_copy/1"}, {}) {}

  Buffer holding(std::string_view text) const {
    Buffer buffer = unwrap(device.allocate(text.size()));
    unwrap(queue.write(buffer, 0, text));
    return buffer;
  }

  std::string text_in(const Buffer& buffer) const {
    const std::vector<char> text = unwrap(queue.read<char>(buffer));
    return {text.begin(), text.end()};
  }
};
KERNPORT_EMULATED_AND_NATIVE(Copies);

TEST_P(Copies, MoveBoxesInEveryDirection) {
  const std::string_view letters = "abcdefgh";
  const Buffer spread = holding("................");
  const Buffer packed = holding(".........");
  std::string back(12, '.');
  ASSERT_OK(queue.write_box(spread, {1, 3, 9}, letters, {}, {2, 2, 2}));
  ASSERT_OK(queue.copy_box(packed, {1}, spread, {1, 3, 9}, {2, 2, 2}));
  ASSERT_OK(queue.read_box(back, {0, 3}, packed, {1}, {2, 4}));
  EXPECT_EQ(text_in(spread), ".ab.cd....ef.gh.");
  EXPECT_EQ(text_in(packed), ".abcdefgh");
  EXPECT_EQ(back, "ab.cd.ef.gh.");
  EXPECT_EQ(driver.box_copies, is_native() ? 3 : 0);
}

TEST_P(Copies, MoveNothingIfAnySideIsZero) {
  const Buffer kept = holding("..");
  for (const BoxSize& box : {BoxSize{0, 1, 1}, {2, 0, 1}, {2, 1, 0}}) {
    ASSERT_OK(queue.write_box(kept, {}, std::string_view(), {}, box));
    ASSERT_OK(queue.copy_box(kept, {}, holding("ab"), {}, box));
  }
  EXPECT_EQ(text_in(kept), "..");
}

TEST_P(Copies, TakeSlicesThatAreNoWholeNumberOfRowsApart) {
  const Buffer spread = holding("..........");
  ASSERT_OK(queue.write_box(spread, {0, 3, 5}, std::string_view("abcd"), {}, {1, 2, 2}));
  EXPECT_EQ(text_in(spread), "a..b.c..d.");
}

TEST_P(Copies, LetBoxesInterleaveButNotOverlap) {
  const Buffer grid = holding("ab..cd..ef..");
  ASSERT_OK(queue.copy_box(grid, {2, 4}, grid, {0, 4}, {2, 3}));
  EXPECT_EQ(text_in(grid), "ababcdcdefef");
  EXPECT_TRUE(refused(queue.copy_box(grid, {1, 4}, grid, {0, 4}, {2, 3}), "overlap"));
  EXPECT_TRUE(refused(queue.copy_box(grid, {2, 3}, grid, {0, 4}, {2, 3}), "overlap"));
}

TEST_P(Copies, RefuseBoxesThatDoNotFitEvenIfTheirSizesWrapAround) {
  const Buffer small = unwrap(device.allocate(16));
  const Buffer large = unwrap(device.allocate(1000));
  const auto copy = [&](const kernport_pitched& place, const BoxSize& box) {
    return queue.copy_box(small, place, large, {}, box);
  };
  constexpr std::uint64_t half = std::uint64_t{1} << 63;
  EXPECT_OK(copy({0, 7}, {2, 3}));
  EXPECT_TRUE(refused(copy({1, 7}, {2, 3}), "16 bytes at offset 1 do not fit"));
  EXPECT_TRUE(refused(copy({0, half}, {1, 3}), "do not fit"));
  EXPECT_TRUE(refused(copy({0, 0, half}, {1, 1, 3}), "do not fit"));
  EXPECT_TRUE(refused(copy({}, {2, half, 2}), "do not fit"));
  EXPECT_TRUE(refused(copy({UINT64_MAX}, {2}), "do not fit"));
  EXPECT_TRUE(refused(copy({0, 1}, {2, 2}), "row pitch of 1"));
  EXPECT_TRUE(refused(copy({0, 4, 5}, {2, 2, 2}), "slice pitch of 5"));
}

TEST_P(Copies, BetweenDevicesKeepTheOrderOfBothQueues) {
  const Device other = open("small");
  const Queue other_queue = unwrap(other.queue());
  const Buffer there = zero(other, other_queue);
  const Kernel add_ten = adder(other, 10);
  ASSERT_OK(queue.launch(add_one, {}, total, 0));
  ASSERT_OK(other_queue.launch(add_ten, {}, there, 100));
  ASSERT_OK(copy_between(other_queue, there, 0, queue, total, 0, 4));
  ASSERT_OK(queue.launch(add_one, {}, total, 0));
  ASSERT_OK(other_queue.launch(add_ten, {}, there, 0));
  EXPECT_EQ(int_in(total, queue), 2);
  EXPECT_EQ(int_in(there, other_queue), 11);
  EXPECT_EQ(driver.peer_copies, is_native() ? 1 : 0);
  EXPECT_TRUE(refused(copy_between(queue, there, 0, queue, total, 0, 4), "another device"));
}

TEST_P(Copies, BetweenDevicesMayBeLargeAndOutliveTheirSource) {
  const Queue other_queue = unwrap(open("small").queue());
  std::vector<int> values(9 * mebibyte / sizeof(int));
  std::iota(values.begin(), values.end(), 0);
  const Buffer there = unwrap(open("small").allocate(9 * mebibyte));
  Buffer here = unwrap(device.allocate(9 * mebibyte + 4));
  ASSERT_OK(queue.write(here, 4, values));
  ASSERT_OK(copy_between(other_queue, there, 0, queue, here, 4, there.size()));
  here = {};
  ASSERT_OK(unwrap(device.queue()).fill(unwrap(device.allocate(9 * mebibyte + 4)), 0, 64, -1));
  EXPECT_TRUE(unwrap(other_queue.read<int>(there)) == values);
}

}  // namespace
}  // namespace kernport::test
