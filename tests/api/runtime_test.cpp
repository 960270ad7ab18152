// What the runtime's C++ API adds to the C API. The conformance suite makes the plain calls.
#include <gmock/gmock.h>

#include <stdexcept>

#include "support/backends.hpp"

namespace kernport::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class Range>
concept IsWrittenLater = requires(Queue queue) {
  queue.write_async(Buffer(), 0, std::declval<Range>());
};
static_assert(IsWrittenLater<const std::vector<int>&> && IsWrittenLater<std::span<int>>);
static_assert(!IsWrittenLater<std::vector<int>>);

template <class Function>
concept IsCalledLater = requires(Queue queue) {
  queue.call(std::declval<Function>());
};
using Lambda = decltype([] {});
static_assert(IsCalledLater<Lambda&> && IsCalledLater<const Lambda&>);
static_assert(!IsCalledLater<Lambda> && !IsCalledLater<const Lambda>);

class Runtime : public DeviceTest {
 protected:
  const std::string& backend() const override { return backend_names[0]; }
};

TEST_F(Runtime, ABoxMustFitItsHostMemory) {
  const Queue queue = unwrap(device().queue());
  const Buffer buffer = unwrap(device().allocate(1000));
  std::vector<std::uint8_t> host(1 + 20 + 2 * 6 + 4);
  const BoxSize box = {4, 3, 2};
  EXPECT_OK(queue.write_box(buffer, {}, host, {1, 6, 20}, box));
  for (const kernport_pitched& place :
       {kernport_pitched{2, 6, 20}, {1, 7, 20}, {1, 6, 21}, {14}, {0, std::uint64_t{1} << 63}}) {
    EXPECT_TRUE(failed_with(queue.write_box(buffer, {}, host, place, box), Status::bad_input,
                            {"37 bytes"}));
    EXPECT_TRUE(failed_with(queue.read_box(host, place, buffer, {}, box), Status::bad_input));
  }
  EXPECT_OK(queue.finish());
}

TEST_F(Runtime, ARecordingEndsHoweverItsFunctionDoes) {
  const Queue queue = unwrap(device().queue());
  const Buffer cell = unwrap(device().allocate(4));
  EXPECT_TRUE(failed_with(queue.record_graph([&] { return queue.fill(cell, 4, 4, 1); }),
                          Status::bad_input, {"offset 4"}));
  EXPECT_THROW((void)queue.record_graph([]() -> Result<> { throw std::range_error("mine"); }),
               std::range_error);
  ASSERT_OK(queue.fill(cell, 2));
  EXPECT_THAT(unwrap(queue.read<int>(cell)), ElementsAre(2));
}

TEST_F(Runtime, AGraphNumbersItsNodesAndDrawsThem) {
  const Graph graph = unwrap(device().graph());
  const Buffer cell = unwrap(device().allocate(4));
  const Graph::Node first = unwrap(graph.fill({}, cell, 0, 4, 1));
  EXPECT_EQ(unwrap(graph.fill({first}, cell, 0, 4, 2)), 1U);
  EXPECT_EQ(graph.size(), 2U);
  EXPECT_THAT(unwrap(graph.dot()), HasSubstr("n0 -> n1"));
}

TEST_F(Runtime, AQueueKnowsItsDevice) {
  EXPECT_TRUE(unwrap(device().queue()).device() == device());
  EXPECT_FALSE(Queue().device());
}

TEST_F(Runtime, OnlySharedMemoryIsOnTheHost) {
  EXPECT_EQ(unwrap(device().allocate_pinned(10)).on_host<float>().size(), 2U);
  EXPECT_TRUE(unwrap(device().allocate(10)).on_host<float>().empty());
  EXPECT_TRUE(Buffer().on_host<float>().empty());
}

TEST_F(Runtime, TheCacheListsWhatWasCompiled) {
  if (unwrap(cache_info()).directory == nullptr) GTEST_SKIP() << "there is no cache on disk";
  ASSERT_OK(device().compile({.text = "int listed;", .name = "listed source"}));
  EXPECT_THAT(unwrap(cache_entries()),
              testing::Contains(testing::Field(&CacheEntry::name, "listed source")));
}

}  // namespace
}  // namespace kernport::test
