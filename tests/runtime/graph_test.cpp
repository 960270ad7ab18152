// Graphs, as core emulates them and as it hands them to a plugin.
#include <future>

#include "runtime/work_fixture.hpp"

namespace kernport::test {
namespace {

class Graphs : public WithAndWithout {
 protected:
  Graphs() : WithAndWithout({"graph/1"}, {"host_call/1"}) {}

  int after_replay(const Graph& replayed) const {
    unwrap(queue.replay(replayed));
    return int_in(total, queue);
  }

  std::uint64_t used_bytes() const { return unwrap(device.pool()).used_bytes; }

  const Graph graph = unwrap(device.graph());
};
KERNPORT_EMULATED_AND_NATIVE(Graphs);

TEST_P(Graphs, RunEveryKindOfNodeAtEachReplay) {
  const Buffer scratch = unwrap(device.allocate(4));
  int calls = 0;
  const auto count_call = [&] { ++calls; };
  ASSERT_OK(graph.fill({}, scratch, 0, 4, 10));
  ASSERT_OK(graph.launch({0}, add_one, {}, scratch, 100));
  ASSERT_OK(graph.copy({1}, total, 0, scratch, 0, 4));
  EXPECT_EQ(unwrap(graph.call({2}, count_call)), 3);
  EXPECT_EQ(int_in(total, queue), 0);
  EXPECT_EQ(after_replay(graph), 111);
  EXPECT_EQ(after_replay(graph), 111);
  EXPECT_EQ(calls, 2);
  EXPECT_EQ(driver.graphs_made, is_native() ? 1 : 0);
  EXPECT_EQ(driver.replays, is_native() ? 2 : 0);
}

TEST_P(Graphs, MayBeEmpty) {
  EXPECT_EQ(after_replay(graph), 0);
  EXPECT_EQ(driver.graphs_made, 0);
}

TEST_P(Graphs, KeepTheirOwnCopyOfEachValue) {
  int value = 10;
  ASSERT_OK(graph.launch({}, add_one, {}, total, value));
  value = 20;
  ASSERT_OK(graph.launch({0}, add_one, {}, total, value));
  EXPECT_EQ(after_replay(graph), 32);
}

TEST_P(Graphs, GrowWhileAReplayIsInFlight) {
  ASSERT_OK(graph.launch({}, add_one, {}, total, 0));
  ASSERT_OK(queue.replay(graph));
  ASSERT_OK(graph.launch({0}, add_one, {}, total, 9));
  ASSERT_OK(queue.replay(graph));
  EXPECT_EQ(driver.graphs, is_native() ? 2 : 0);
  EXPECT_EQ(int_in(total, queue), 12);
  EXPECT_EQ(driver.graphs, is_native() ? 1 : 0);
}

TEST_P(Graphs, ChangeALaunchForLaterReplaysOnly) {
  ASSERT_OK(graph.copy({}, total, 0, total, 0, 0));  // so that nodes and steps differ in number
  const Graph::Node node = unwrap(graph.launch({0}, add_one, {}, total, 0));
  ASSERT_OK(queue.replay(graph));
  ASSERT_OK(graph.set_arguments(node, total, 99));
  EXPECT_EQ(after_replay(graph), 101);
  EXPECT_EQ(driver.graphs_made, is_native() ? 1 : 0);
}

TEST_P(Graphs, LaunchNothingWhileThereAreNoGroups) {
  const LaunchShape none = {.group_count = {0, 2, 2}};
  ASSERT_OK(queue.launch(add_one, none, total, 0));
  const Graph::Node node = unwrap(graph.launch({}, add_one, none, total, 0));
  ASSERT_OK(graph.launch({node}, add_one, {}, total, 9));
  EXPECT_EQ(after_replay(graph), 10);
  ASSERT_OK(graph.set_launch(node, {}, total, 0));
  EXPECT_EQ(after_replay(graph), 21);
  EXPECT_EQ(driver.replays, is_native() ? 1 : 0);
  ASSERT_OK(graph.set_launch(node, none, total, 0));
  EXPECT_EQ(after_replay(graph), 31);
}

TEST_P(Graphs, KeepAReplacedBufferForReplaysInFlightAndNoLonger) {
  const std::uint64_t before = used_bytes();
  ASSERT_OK(graph.launch({}, add_one, {}, zero(device, queue), 0));
  ASSERT_OK(queue.replay(graph));
  ASSERT_OK(graph.set_arguments(0, total, 0));
  EXPECT_GT(used_bytes(), before);
  EXPECT_EQ(after_replay(graph), 1);
  EXPECT_EQ(used_bytes(), before);
}

TEST_P(Graphs, MayBeReleasedWithAllTheyUseWhileTheyRunOnSeveralQueues) {
  const Queue second = unwrap(device.queue());
  const std::uint64_t before = used_bytes();
  {
    const Graph brief = unwrap(device.graph());
    ASSERT_OK(brief.launch({}, add_one, {}, total, 0));
    ASSERT_OK(brief.launch({}, adder(device, 5), {}, total, 0));
    ASSERT_OK(queue.replay(brief));
    ASSERT_OK(brief.set_arguments(0, zero(device, queue), 0));
    ASSERT_OK(queue.replay(brief));
    ASSERT_OK(second.replay(brief));
  }
  EXPECT_EQ(int_in(total, queue), 11);
  EXPECT_EQ(driver.modules, 2);
  EXPECT_EQ(driver.graphs, is_native() ? 1 : 0);
  EXPECT_GT(used_bytes(), before);
  EXPECT_EQ(int_in(total, second), 16);
  EXPECT_EQ(driver.modules, 1);
  EXPECT_EQ(driver.graphs, 0);
  EXPECT_EQ(used_bytes(), before);
}

TEST_P(Graphs, TakeAChildAsItIsEvenThemselves) {
  const Graph child = unwrap(device.graph());
  ASSERT_OK(child.launch({}, add_one, {}, total, 0));
  ASSERT_OK(graph.child({}, child));
  ASSERT_OK(child.set_arguments(0, total, 100));
  ASSERT_OK(graph.child({0}, graph));
  EXPECT_EQ(graph.size(), 2);
  EXPECT_EQ(after_replay(graph), 2);
}

TEST_P(Graphs, AreRecordedWithoutRunningAnything) {
  ASSERT_OK(graph.launch({}, add_one, {}, total, 10));
  const std::array<int, 1> start = {100};
  std::array<int, 1> end = {};
  const Graph recorded = unwrap(queue.record_graph([&]() -> Result<> {
    KERNPORT_TRY(queue.write_async(total, 0, start));
    KERNPORT_TRY(queue.replay(graph));
    KERNPORT_TRY(queue.launch(add_one, {}, total, 0));
    return queue.read_async(end, total);
  }));
  EXPECT_EQ(recorded.size(), 4);
  EXPECT_EQ(int_in(total, queue), 0);
  ASSERT_OK(recorded.set_arguments(2, total, 1000));
  EXPECT_EQ(after_replay(recorded), 1112);
  EXPECT_EQ(end[0], 1112);
}

TEST_P(Graphs, KeepTheDataOfForeignWork) {
  int seen = 0;
  const Graph recorded = unwrap(queue.record_graph([&] {
    return queue.foreign({}, [&seen, value = 42](const kernport_foreign_handles&) {
      seen = value;
      return KERNPORT_OK;
    });
  }));
  EXPECT_EQ(seen, 0);
  ASSERT_OK(queue.replay(recorded));
  EXPECT_EQ(seen, 42);
}

TEST_P(Graphs, KeepWhatAnEmulatedFillNeeds) {
  const Device plain = open("small");
  const Queue own = unwrap(plain.queue());
  const Buffer buffer = unwrap(plain.allocate(10'000));
  {
    const Graph filling = unwrap(own.record_graph([&] { return own.fill(buffer, 3); }));
    ASSERT_OK(own.replay(filling));
  }
  EXPECT_THAT(unwrap(own.read<int>(buffer)), testing::Each(3));
}

TEST_P(Graphs, AreEmulatedIfANodeCannotBeCaptured) {
  driver.captures = false;
  ASSERT_OK(graph.fill({}, total, 0, 4, 10));
  ASSERT_OK(graph.launch({0}, add_one, {}, total, 0));
  EXPECT_EQ(after_replay(graph), 11);
  ASSERT_OK(graph.set_arguments(1, total, 1));
  EXPECT_EQ(after_replay(graph), 12);
  EXPECT_EQ(driver.graphs_made, is_native() ? 1 : 0);
  EXPECT_EQ(driver.replays, 0);
}

TEST_P(Graphs, AreReplayedAndChangedByManyThreads) {
  ASSERT_OK(graph.launch({}, add_one, {}, total, 0));
  std::vector<std::future<void>> threads(4);
  for (auto& thread : threads)
    thread = std::async(std::launch::async, [&] {
      for (int round = 0; round < 200; ++round) {
        unwrap(graph.set_arguments(0, total, 1));
        unwrap(queue.replay(graph));
      }
    });
  for (auto& thread : threads) thread.get();
  EXPECT_EQ(int_in(total, queue), 1600);
}

TEST_P(Graphs, RefuseWhatIsWrongAndStayAsTheyWere) {
  const Device other = open("small");
  ASSERT_OK(graph.launch({}, add_one, {}, total, 0));
  ASSERT_OK(graph.child({0}, graph));
  EXPECT_TRUE(refused(graph.fill({2}, total, 0, 4, 0), "after node 2: the graph has 2"));
  EXPECT_TRUE(refused(graph.fill({}, total, 0, 8, 0), "do not fit"));
  EXPECT_TRUE(refused(graph.launch({}, adder(other, 1), {}, total, 0), "another device"));
  EXPECT_TRUE(refused(graph.child({}, unwrap(other.graph())), "another device"));
  EXPECT_TRUE(refused(unwrap(other.queue()).replay(graph), "another device"));
  EXPECT_TRUE(refused(graph.set_arguments(2, total, 0), "no node 2"));
  EXPECT_TRUE(refused(graph.set_arguments(1, total, 0), "node 1 is not a launch"));
  EXPECT_TRUE(refused(graph.set_arguments(0, total), "with 2 arguments, not 1"));
  EXPECT_TRUE(refused(graph.set_launch(0, {{1001}}, total, 5), "1001 groups"));
  EXPECT_EQ(graph.size(), 2);
  EXPECT_EQ(after_replay(graph), 2);
}

class NativeGraphs : public OnQueue {
 protected:
  NativeGraphs() : OnQueue({"graph/1"}) {}
};

TEST_F(NativeGraphs, GetDependenciesThroughChildrenAndEmptyNodes) {
  const Graph fork = unwrap(device.graph());
  const Graph graph = unwrap(device.graph());
  const auto add = [&](const Graph& to, const Graph::After& after) {
    unwrap(to.launch(after, add_one, {}, total, 0));
  };
  add(fork, {});
  add(fork, {0});
  add(fork, {0});
  add(graph, {});
  ASSERT_OK(graph.child({0}, fork));
  ASSERT_OK(graph.child({1}, unwrap(device.graph())));
  ASSERT_OK(graph.fill({2}, total, 0, 0, 0));
  add(graph, {3, 1, 3});
  add(graph, {});
  ASSERT_OK(queue.replay(graph));
  EXPECT_EQ(driver.graph_edges, (std::vector<Graph::After>{{}, {0}, {1}, {1}, {2, 3}, {}}));
}

using Recording = OnQueue;

TEST_F(Recording, RefusesWhatWouldWaitAndGoesOn) {
  const Event event = unwrap(queue.record());
  const Queue other_queue = unwrap(open("small").queue());
  const Buffer there = unwrap(open("small").allocate(4));
  std::array<int, 1> value = {};
  const Graph graph = unwrap(queue.record_graph([&] {
    for (const Result<>& result :
         {queue.write(total, 0, value), queue.read(value, total), queue.finish(), queue.wait(event),
          queue.record().map([](const Event&) {}),
          copy_between(other_queue, there, 0, queue, total, 0, 4),
          copy_between(queue, total, 0, other_queue, there, 0, 4)})
      EXPECT_TRUE(refused(result, "a queue that is recording cannot"));
    EXPECT_TRUE(refused(check(kernport_queue_begin_recording(queue.get())), "already recording"));
    return queue.launch(add_one, {}, total, 0);
  }));
  EXPECT_EQ(graph.size(), 1);
  kernport_graph* none = nullptr;
  EXPECT_TRUE(refused(check(kernport_queue_end_recording(queue.get(), &none)), "not recording"));
}

TEST_F(Recording, EndsWithItsQueue) {
  {
    const Queue brief = unwrap(device.queue());
    ASSERT_OK(check(kernport_queue_begin_recording(brief.get())));
    ASSERT_OK(brief.launch(adder(device, 5), {}, total, 0));
  }
  EXPECT_EQ(int_in(total, queue), 0);
  EXPECT_EQ(driver.modules, 1);
}

using Drawings = OnQueue;

TEST_F(Drawings, ShowEachNodeAndDependencyAndEscapeNames) {
  const auto nothing = [](const kernport_foreign_handles&) { return KERNPORT_OK; };
  const Graph graph = unwrap(queue.record_graph([&] {
    return queue.foreign({"", "\"]; \\N\n&lt;ρ"}, nothing);
  }));
  const Graph child = unwrap(device.graph());
  ASSERT_OK(child.fill({}, total, 0, 4, 0));
  ASSERT_OK(graph.launch({0}, add_one, {{4, 2}, {32}}, total, 0));
  ASSERT_OK(graph.child({1, 0}, child));
  EXPECT_EQ(unwrap(graph.dot()), R"(digraph kernport {
  node [shape=box];
  n0 [label="0: \"]; \\N &amp;lt;ρ"];
  n1 [label="1: add\n4x2x1 groups of 32x1x1"];
  n0 -> n1;
  n2 [label="2: child graph\nfill"];
  n0 -> n2;
  n1 -> n2;
}
)");
}

}  // namespace
}  // namespace kernport::test
