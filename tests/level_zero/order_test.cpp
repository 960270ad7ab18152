// Queues, events, host calls and graphs keep their order on a driver that keeps none unasked.
#include <future>
#include <thread>

#include "level_zero/fixture.hpp"

namespace kernport::test {
namespace {

class Order : public OnTestDriver {
 protected:
  // Memory that will hold 7 once the queue has done its work.
  const Cells& read_later(const Queue& queue) {
    const Buffer cell = unwrap(on.device.allocate(4));
    unwrap(queue.fill(cell, 7));
    unwrap(queue.read_async(landing_, cell));
    return landing_;
  }

  // Passes the first cell on to the second, and that to the third.
  Graph relay(const Buffer& cells) const {
    Graph graph = unwrap(on.device.graph());
    unwrap(graph.copy({unwrap(graph.copy({}, cells, 4, cells, 0, 4))}, cells, 8, cells, 4, 4));
    return graph;
  }

  // Replays the relay with each value, and gives what came through.
  Cells relayed(const Cells& values, bool finish_each) const {
    const Buffer cells = on.upload(Cells(3)), history = on.upload(Cells(values.size()));
    const Graph graph = relay(cells);
    for (std::size_t turn = 0; turn < values.size(); ++turn) {
      unwrap(on.queue.fill(cells, 0, 4, values[turn]));
      unwrap(on.queue.replay(graph));
      unwrap(on.queue.copy(history, 4 * turn, cells, 8, 4));
      if (finish_each) unwrap(on.queue.finish());
    }
    return on.download<int>(history);
  }

  void TearDown() override { on.queue = {}; }

 private:
  Cells landing_ = {0};
};

TEST_F(Order, WorkIsDeferredUntilTheQueueIsFinished) {
  const Cells& read = read_later(on.queue);
  EXPECT_EQ(read, Cells{0});
  ASSERT_OK(on.queue.finish());
  EXPECT_EQ(read, Cells{7});
}

TEST_F(Order, AnEventFollowsEarlierWork) {
  const Cells& read = read_later(on.queue);
  const Event event = unwrap(on.queue.record());
  EXPECT_FALSE(unwrap(event.happened()));
  ASSERT_OK(event.wait());
  EXPECT_EQ(read, Cells{7});
}

TEST_F(Order, AQueueWaitsForAnEventThatIsReleasedAtOnce) {
  const Queue other = unwrap(on.device.queue());
  const Cells& read = read_later(other);
  ASSERT_OK(on.queue.wait(unwrap(other.record())));
  const Event last = unwrap(on.queue.record());
  ASSERT_OK(last.wait());
  EXPECT_EQ(read, Cells{7});
}

TEST_F(Order, AnEventIsNotReusedWhileAQueueWaitsForIt) {
  const Queue other = unwrap(on.device.queue());
  ASSERT_OK(on.queue.wait(unwrap(other.record())));
  for (int round = 0; round < 3; ++round) ASSERT_OK(other.finish());
  EXPECT_OK(on.queue.finish());
}

TEST_F(Order, MoreEventsThanAPoolHoldsOutliveTheirQueue) {
  std::vector<Event> events(600);
  for (Event& event : events) event = unwrap(on.queue.record());
  on.queue = {};
  for (const Event& event : events) EXPECT_TRUE(unwrap(event.happened()));
}

TEST_F(Order, AHostCallComesAfterEarlierWork) {
  const Cells& read = read_later(on.queue);
  std::promise<Cells> seen;
  std::future<Cells> report = seen.get_future();
  const auto look = [&] { seen.set_value(read); };
  ASSERT_OK(on.queue.call(look));
  EXPECT_EQ(report.get(), Cells{7});
  ASSERT_OK(on.queue.finish());
}

TEST_F(Order, AHostCallHoldsBackLaterWork) {
  std::promise<void> gate;
  const auto linger = [opened = gate.get_future()] { opened.wait(); };
  ASSERT_OK(on.queue.call(linger));
  const Event later = unwrap(on.queue.record());
  bool happened = false;
  for (int poll = 0; poll < 1000; ++poll) happened = unwrap(later.happened());
  gate.set_value();
  EXPECT_FALSE(happened);
  ASSERT_OK(on.queue.finish());
}

TEST_F(Order, AGraphKeepsItsPlaceWhenItsListIsReused) {
  EXPECT_EQ(relayed({1, 2, 3}, true), (Cells{1, 2, 3}));
}

TEST_F(Order, AGraphKeepsItsPlaceWhenAllItsListsAreBusy) {
  const Cells values{1, 2, 3, 4, 5, 6, 7, 8, 9};
  EXPECT_EQ(relayed(values, false), values);
}

TEST_F(Order, AGraphIsReplayedOnTwoQueues) {
  const Queue other = unwrap(on.device.queue());
  const Buffer cells = on.upload(Cells{5, 0, 0});
  const Graph graph = relay(cells);
  ASSERT_OK(other.replay(graph));
  ASSERT_OK(on.queue.replay(graph));
  EXPECT_EQ(on.download<int>(cells), (Cells{5, 5, 5}));
}

TEST_F(Order, TimeIsCountedAcrossTheWrapOfTheClock) {
  const Event first = unwrap(on.queue.record_timed());
  ASSERT_OK(first.wait());
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  const Event second = unwrap(on.queue.record_timed());
  EXPECT_GT(unwrap(second.seconds_since(first)), 0.001);
  EXPECT_LT(unwrap(first.seconds_since(second)), -0.001);
}

}  // namespace
}  // namespace kernport::test
