// Queues and events: what they refuse, what they do, and what they keep alive.
#include <kernport/extensions/fill.h>

#include <cmath>
#include <future>

#include "runtime/work_fixture.hpp"

namespace kernport::test {
namespace {

using testing::ElementsAre;

using Queues = OnQueue;

TEST_F(Queues, RunTheirWorkInOrder) {
  const Buffer buffer = unwrap(device.allocate(16));
  ASSERT_OK(queue.write(buffer, 0, std::array{1, 2, 3, 4}));
  ASSERT_OK(queue.launch(add_one, {}, buffer.at(4), 10));
  ASSERT_OK(queue.copy(buffer, 8, buffer, 0, 8));
  std::array<int, 3> values = {};
  ASSERT_OK(queue.read(values, buffer, 4));
  EXPECT_THAT(values, ElementsAre(13, 1, 13));
}

TEST_F(Queues, FillTheSameWithAndWithoutTheExtension) {
  for (const char* name : {"small", "large"}) {
    EXPECT_EQ(driver.fills, 0);
    const Queue own = unwrap(open(name).queue());
    for (const std::size_t count : {1, 2048, 2049, 10'001}) {
      std::vector<std::uint16_t> values(count + 2, 1);
      const Buffer buffer = unwrap(open(name).allocate(2 * values.size()));
      ASSERT_OK(own.write(buffer, 0, values));
      ASSERT_OK(own.fill(buffer, 2, 2 * count, std::uint16_t{0xbeef}));
      std::vector<std::uint16_t> expected = values;
      std::fill_n(expected.begin() + 1, count, 0xbeef);
      ASSERT_OK(own.read(values, buffer));
      EXPECT_EQ(values, expected) << name << ' ' << count;
    }
  }
  EXPECT_EQ(driver.fills, 4);
}

TEST_F(Queues, AcceptEmptyRanges) {
  const Buffer empty = unwrap(device.allocate(0));
  EXPECT_OK(queue.write(empty, 0, std::span<int>()));
  EXPECT_OK(queue.read(std::span<int>(), total, 4));
  EXPECT_OK(queue.copy(empty, 0, empty, 0, 0));
  EXPECT_OK(queue.fill(empty, 0, 0, 1));
}

TEST_F(Queues, RefuseRangesBeyondABuffer) {
  std::array<int, 1> value = {};
  const Buffer longer = unwrap(device.allocate(8));
  EXPECT_TRUE(refused(queue.write(total, 1, value), "4 bytes at offset 1 do not fit"));
  EXPECT_TRUE(refused(queue.read(value, total, UINT64_MAX - 1), "do not fit"));
  EXPECT_TRUE(refused(queue.copy(total, 0, longer, 0, 8), "do not fit"));
  EXPECT_TRUE(refused(queue.copy(longer, 0, total, 0, 8), "do not fit"));
  EXPECT_TRUE(refused(queue.fill(total, 0, 8, 0), "do not fit"));
  EXPECT_TRUE(refused(queue.launch(add_one, {}, total.at(5), 0), "argument 0: offset 5"));
}

TEST_F(Queues, RefuseOverlappingCopies) {
  std::array<char, 8> memory = {};
  const Buffer whole = unwrap(device.borrow(std::span(memory)));
  const Buffer tail = unwrap(device.borrow(std::span(memory).subspan(2)));
  EXPECT_TRUE(refused(queue.copy(total, 1, total, 0, 2), "overlap"));
  EXPECT_TRUE(refused(queue.copy(tail, 0, whole, 0, 3), "overlap"));
  EXPECT_OK(queue.copy(tail, 0, whole, 0, 2));
  EXPECT_OK(queue.finish());
}

TEST_F(Queues, RefusePatternsThatDoNotFit) {
  EXPECT_TRUE(refused(queue.fill(total, 0, 3, std::array<char, 3>()), "not 3"));
  EXPECT_TRUE(refused(queue.fill(total, 1, 2, short{}), "must divide"));
}

TEST_F(Queues, RefuseLaunchesBeyondTheLimits) {
  const auto launch = [&](const LaunchShape& shape) {
    return queue.launch(add_one, shape, total, 0);
  };
  EXPECT_TRUE(refused(launch({{1, 101}}), "101 groups along axis 1"));
  EXPECT_TRUE(refused(launch({{1}, {1, 1, 17}}), "17 items along axis 2"));
  EXPECT_TRUE(refused(launch({{1}, {16, 16}}), "groups of 256 items"));
  EXPECT_TRUE(refused(launch({{1}, {}, 901}), "1001 bytes of shared memory"));
  EXPECT_TRUE(refused(queue.launch(add_one, {}, Buffer(), 0), "neither a buffer nor a value"));
  EXPECT_EQ(driver.launches, 0);
  EXPECT_OK(launch({{1000, 100, 10}, {8, 1, 16}, 900}));
}

TEST_F(Queues, RefuseAnotherDevicesHandles) {
  const Device other = open("small");
  const Buffer buffer = unwrap(other.allocate(4));
  const Event event = unwrap(unwrap(other.queue()).record());
  EXPECT_TRUE(refused(queue.copy(total, 0, buffer, 0, 4), "buffer belongs to another device"));
  EXPECT_TRUE(refused(queue.launch(add_one, {}, buffer, 0), "buffer belongs to another device"));
  EXPECT_TRUE(refused(queue.launch(adder(other, 1), {}, total, 0), "kernel belongs to another"));
  EXPECT_TRUE(refused(queue.wait(event), "event belongs to another device"));
  EXPECT_EQ(driver.launches, 0);
}

TEST_F(Queues, TakeLaunchesFromManyNewThreads) {
  std::vector<std::future<void>> threads(4);
  for (auto& thread : threads)
    thread = std::async(std::launch::async, [&] {
      for (int launch = 0; launch < 5000; ++launch) unwrap(queue.launch(add_one, {}, total, 0));
    });
  for (auto& thread : threads) thread.get();
  EXPECT_EQ(int_in(total, queue), 20'000);
}

TEST_F(Queues, DoNotGrowIfNobodyEverWaits) {
  for (int launch = 0; launch < 100'000; ++launch) unwrap(queue.launch(add_one, {}, total, 0));
  EXPECT_LE(driver.deepest_queue, 3 * 4096);
  EXPECT_LE(driver.events_recorded, 100'000 / 4096);
  EXPECT_EQ(int_in(total, queue), 100'000);
}

TEST_F(Queues, DoNotHoardBuffersIfNobodyEverWaits) {
  for (int round = 0; round < 200; ++round) {
    ASSERT_OK(queue.fill(unwrap(device.allocate(16 * mebibyte)), 0, 4, 0));
    ASSERT_LE(driver.bytes, 160 * mebibyte);
  }
}

TEST_F(Queues, FinishWhenTheyAreReleased) {
  ASSERT_OK(unwrap(device.queue()).launch(add_one, {}, total, 0));
  EXPECT_EQ(int_in(total, queue), 1);
}

TEST_F(Queues, EventsOrderOneAfterAnother) {
  const Queue first = unwrap(device.queue());
  ASSERT_OK(first.launch(add_one, {}, total, 0));
  const Event event = unwrap(first.record());
  EXPECT_FALSE(unwrap(event.happened()));
  EXPECT_EQ(int_in(total, queue), 0);
  ASSERT_OK(queue.wait(unwrap(first.record())));
  EXPECT_EQ(int_in(total, queue), 1);
  EXPECT_TRUE(unwrap(event.happened()));
}

TEST_F(Queues, NameTheCapabilityThatIsMissing) {
  const auto lacks = [](const auto& result, std::string_view name) {
    return failed_with(result, Status::unsupported, {name});
  };
  const auto nothing = [] {};
  const auto enqueue = [](const kernport_foreign_handles&) { return KERNPORT_OK; };
  EXPECT_TRUE(lacks(queue.call(nothing), "host_call/1"));
  EXPECT_TRUE(lacks(queue.record_timed(), "timing/1"));
  EXPECT_TRUE(lacks(queue.persist(total, 0, 4), "persisting_cache/1"));
  EXPECT_TRUE(lacks(queue.launch_cooperative(add_one, {}, total, 0), "cooperative/1"));
  EXPECT_TRUE(lacks(queue.foreign({"blas/1", "gemm"}, enqueue), "blas/1"));
  EXPECT_TRUE(lacks(device.queue(1), "priority/1"));
}

TEST_F(Queues, HandForeignWorkItsExtensionAndBuffers) {
  const auto fill_with_nine = [](const kernport_foreign_handles& handles) {
    const int nine = 9;
    return static_cast<const kernport_fill_extension*>(handles.extension)
        ->queue_fill(handles.queue, handles.buffers[0], 0, sizeof nine, &nine, sizeof nine);
  };
  ASSERT_OK(queue.foreign({"fill/1", "nine", {total}}, fill_with_nine));
  EXPECT_EQ(int_in(total, queue), 9);
  EXPECT_TRUE(refused(queue.foreign({"", "", {total, {}}}, fill_with_nine), "buffer 1 is NULL"));
  EXPECT_TRUE(refused(queue.foreign({"", "", {unwrap(open("small").allocate(4))}}, fill_with_nine),
                      "another device"));
}

TEST_F(Queues, PassOnTheErrorOfForeignWork) {
  const auto fail = [](const kernport_foreign_handles& handles) {
    const kernport_error error = {sizeof error, KERNPORT_VENDOR_FAILED, 7, "singular matrix"};
    return handles.host->fail(&error);
  };
  EXPECT_TRUE(failed_with(queue.foreign({}, fail), Status::vendor_failed, {"singular matrix"}));
}

class EquippedQueues : public OnQueue {
 protected:
  EquippedQueues() : OnQueue({"persisting_cache/1", "pinned/1", "timing/1"}) {}
};

TEST_F(EquippedQueues, RefuseWhatOnlyANewerKernportWouldKnow) {
  struct {
    kernport_launch_shape shape;
    std::uint32_t later;
  } newer = {{sizeof newer, {1}}, 0};
  const int amount = 0;
  std::array arguments = {argument(total), argument(amount)};
  const auto launch = [&] {
    return kernport_queue_launch(queue.get(), add_one.get(), &newer.shape, arguments.data(), 2);
  };
  EXPECT_EQ(launch(), KERNPORT_OK);
  newer.later = 1;
  EXPECT_EQ(launch(), KERNPORT_UNSUPPORTED);
  newer.later = 0;
  arguments[1].flags = 1;
  EXPECT_EQ(launch(), KERNPORT_UNSUPPORTED);
  EXPECT_EQ(int_in(total, queue), 1);

  const kernport_source source = {.struct_size = sizeof source, .text = "1", .reserved = 1};
  kernport_module* module = nullptr;
  EXPECT_EQ(kernport_module_compile(device.get(), &source, &module), KERNPORT_UNSUPPORTED);
}

TEST_F(EquippedQueues, MeasureOnlyBetweenTimedEventsAndWaitForThem) {
  const Event start = unwrap(queue.record_timed());
  ASSERT_OK(queue.launch(add_one, {}, total, 0));
  const Event plain = unwrap(queue.record());
  EXPECT_DOUBLE_EQ(unwrap(unwrap(queue.record_timed()).seconds_since(start)), 1e-3);
  EXPECT_TRUE(refused(plain.seconds_since(start), "second event is not timed"));
}

TEST_F(EquippedQueues, KeepAPersistingWindowsBufferUntilItEnds) {
  EXPECT_TRUE(refused(queue.persist(total, 0, 4, 1.5F), "from 0 to 1"));
  EXPECT_TRUE(refused(queue.persist(total, 0, 4, NAN), "from 0 to 1"));
  EXPECT_TRUE(refused(queue.persist(total, 1, 4), "do not fit"));
  const std::uint64_t before = unwrap(device.pool()).used_bytes;
  ASSERT_OK(queue.persist(unwrap(device.allocate(1024)), 0, 1024));
  ASSERT_OK(queue.finish());
  EXPECT_EQ(unwrap(device.pool()).used_bytes, before + 1024);
  ASSERT_OK(queue.stop_persisting());
  ASSERT_OK(queue.finish());
  EXPECT_EQ(unwrap(device.pool()).used_bytes, before);
}

TEST_F(EquippedQueues, ReachPinnedBuffersAsHostMemoryAndInOrder) {
  constexpr std::size_t count = 5 * mebibyte / sizeof(int);  // more than is staged at once
  const Buffer first = unwrap(device.allocate_pinned(count * sizeof(int)));
  const Buffer second = unwrap(device.allocate_pinned(count * sizeof(int)));
  ASSERT_OK(queue.fill(first, 7));
  ASSERT_OK(queue.copy(total, 0, first, 8, 4));
  ASSERT_OK(queue.launch(add_one, {}, total, 0));
  ASSERT_OK(queue.copy(first, first.size() - 4, total, 0, 4));
  ASSERT_OK(queue.copy(second, 0, first, 0, first.size()));
  ASSERT_OK(queue.write(second, 0, std::array{1}));
  std::vector<int> expected(count, 7);
  expected.front() = 1;
  expected.back() = 8;
  EXPECT_TRUE(std::ranges::equal(second.on_host<int>(), expected));
  EXPECT_EQ(int_in(second, queue), 1);
  EXPECT_TRUE(failed_with(queue.launch(add_one, {}, first, 0), Status::unsupported,
                          {"cannot reach pinned memory"}));
}

TEST_F(Queues, CopyBetweenEachOtherOnOneDevice) {
  const Queue second = unwrap(device.queue());
  const Buffer copy = zero(device, second);
  ASSERT_OK(queue.launch(add_one, {}, total, 0));
  ASSERT_OK(copy_between(second, copy, 0, queue, total, 0, 4));
  ASSERT_OK(queue.launch(add_one, {}, total, 0));
  EXPECT_EQ(int_in(total, queue), 2);
  EXPECT_EQ(int_in(copy, second), 1);
}

using Lifetimes = Queues;

TEST_F(Lifetimes, ABufferIsNotReusedUntilEveryQueueIsDoneWithIt) {
  const Queue second = unwrap(device.queue());
  auto is_fresh = [&, held = std::vector<Buffer>()]() mutable {
    const int before = driver.allocations;
    held.push_back(unwrap(device.allocate(1000)));
    return driver.allocations != before;
  };
  Buffer buffer = unwrap(device.allocate(1000));
  ASSERT_OK(queue.fill(buffer, 0, 4, 0));
  ASSERT_OK(second.fill(buffer, 4, 4, 0));
  buffer = {};
  EXPECT_TRUE(is_fresh());
  ASSERT_OK(queue.finish());
  EXPECT_TRUE(is_fresh());
  ASSERT_OK(unwrap(second.record()).wait());
  EXPECT_FALSE(is_fresh());
}

TEST_F(Lifetimes, ABusyQueueDoesNotHoldUpABufferThatItNeverUsed) {
  const Queue second = unwrap(device.queue());
  ASSERT_OK(queue.launch(add_one, {}, total, 0));
  const int before = driver.allocations;
  for (int round = 0; round < 3; ++round) zero(device, second);
  EXPECT_EQ(driver.allocations, before + 1);
  EXPECT_EQ(driver.events_recorded, 0);
}

TEST_F(Lifetimes, AModuleStaysLoadedUntilItsLaunchesHaveEnded) {
  ASSERT_OK(queue.launch(adder(device, 5), {}, total, 0));
  EXPECT_EQ(driver.modules, 2);
  EXPECT_EQ(int_in(total, queue), 5);
  EXPECT_EQ(driver.modules, 1);
}

}  // namespace
}  // namespace kernport::test
