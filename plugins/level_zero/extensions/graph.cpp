// "graph/1": the nodes are recorded in a command list, which is executed again and again. An
// immediate list cannot execute another, so the recording has a command queue of its own, and two
// events give it its place in ours.
#include <kernport/sdk/extensions/graph.hpp>

#include "driver/waits.hpp"
#include "extensions.hpp"

namespace kernport::level_zero {
namespace {

using Commands = std::vector<Command>;

constexpr std::string_view graph_action = "replay a graph";

Result<Owned<List>> create_reusable_list(const Device& device) {
  const ze_command_list_desc_t about{.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
                                     .commandQueueGroupOrdinal = device.gpu.compute_group};
  return create<List>(graph_action, api().zeCommandListCreate, device.context.get(),
                      device.gpu.handle, &about);
}

class Recording : sdk::Pinned {
 public:
  static sdk::Made<Recording> create(Device& device) {
    const ze_command_queue_desc_t about = device.queue_description();
    KERNPORT_LET(start, device.signals.take());
    KERNPORT_LET(done, device.signals.take());
    KERNPORT_LET(list, create_reusable_list(device));
    KERNPORT_LET(executor, level_zero::create<ze_command_queue_handle_t>(
                               graph_action, api().zeCommandQueueCreate, device.context.get(),
                               device.gpu.handle, &about));
    return std::make_unique<Recording>(std::move(start), std::move(done), std::move(list),
                                       std::move(executor));
  }

  Recording(Signal start, Signal done, Owned<List> list, Owned<ze_command_queue_handle_t> executor)
      : start_(std::move(start)),
        done_(std::move(done)),
        list_(std::move(list)),
        executor_(std::move(executor)) {}
  ~Recording() { std::ignore = wait_on_host(executor_.get()); }

  [[nodiscard]] bool is_idle() const {
    return !in_use_ || (passed_ && passed_->happened().value_or(false));
  }
  void outdate() { current_ = false; }

  // It must be idle.
  Result<> replay(const std::vector<Commands>& nodes, Queue& queue) {
    // `done` happens a moment before the device lets go of the list.
    KERNPORT_TRY(wait_on_host(executor_.get()));
    KERNPORT_TRY(start_->reset());
    KERNPORT_TRY(done_->reset());
    if (!current_) KERNPORT_TRY(record(nodes));

    in_use_ = true;
    passed_.reset();
    KERNPORT_TRY(queue.append([&](List to) { return start_->raise_in(to); }));
    List list = list_.get();
    KERNPORT_TRY(check(
        graph_action, api().zeCommandQueueExecuteCommandLists(executor_.get(), 1, &list, nullptr)));
    KERNPORT_TRY(queue.hold_until(done_));
    KERNPORT_LET(passed, queue.mark());
    passed_ = std::move(passed);
    return {};
  }

 private:
  // Nodes come after earlier ones only, so their own order is a sound one.
  Result<> record(const std::vector<Commands>& nodes) {
    List list = list_.get();
    KERNPORT_TRY(check(graph_action, api().zeCommandListReset(list)));
    KERNPORT_TRY(wait_in_list(list, start_->event.get()));
    for (const Commands& node : nodes) {
      for (const Command& command : node) {
        KERNPORT_TRY(command(list));
        KERNPORT_TRY(wait_in_list(list));
      }
    }
    KERNPORT_TRY(done_->raise_in(list));
    KERNPORT_TRY(check(graph_action, api().zeCommandListClose(list)));
    current_ = true;
    return {};
  }

  Signal start_;
  Signal done_;
  Signal passed_;  // the queue has seen `done`, which may then be reset
  Owned<List> list_;
  Owned<ze_command_queue_handle_t> executor_;
  bool current_ = false;
  bool in_use_ = false;
};

class Graph {
 public:
  explicit Graph(Device& device) : device_(device) {}

  static sdk::Made<Graph> create(Device& device) { return std::make_unique<Graph>(device); }

  Result<> add_launch(sdk::Nodes /*after*/, const sdk::Launch<Kernel>& launch) {
    nodes_.push_back({launch.kernel.command(launch.shape, launch.arguments)});
    return {};
  }

  // Foreign work may append to the queue's list itself. That list is never executed.
  Result<> add_captured(sdk::Nodes /*after*/, const sdk::Enqueue<Queue>& enqueue) {
    KERNPORT_LET(decoy, create_reusable_list(device_));
    Capture capture;
    Queue queue(device_, decoy.get());
    queue.capture = &capture;
    if (!enqueue(queue) || capture.bypassed)
      return queue.refuse_to_capture("take work that is appended past the plugin");
    nodes_.push_back(std::move(capture.commands));
    return {};
  }

  Result<> set_launch(std::uint32_t node, const sdk::Launch<Kernel>& launch) {
    nodes_.at(node) = {launch.kernel.command(launch.shape, launch.arguments)};
    for (const auto& recording : recordings_) recording->outdate();
    return {};
  }

  // A list may not be executed while it runs, so there are several. If all are busy, the device is
  // far behind, and there is time to append the nodes one by one.
  Result<> replay(Queue& queue) {
    constexpr std::size_t most_recordings = 4;
    KERNPORT_TRY(queue.refuse_to_capture("replay another"));
    for (const auto& recording : recordings_) {
      if (recording->is_idle()) return recording->replay(nodes_, queue);
    }
    if (recordings_.size() < most_recordings) {
      KERNPORT_LET(recording, Recording::create(device_));
      return recordings_.emplace_back(std::move(recording))->replay(nodes_, queue);
    }
    for (const Commands& node : nodes_) {
      for (const Command& command : node) KERNPORT_TRY(queue.append(command));
    }
    return {};
  }

 private:
  Device& device_;
  std::vector<Commands> nodes_;
  std::vector<std::unique_ptr<Recording>> recordings_;
};

}  // namespace

sdk::Extension graph_extension() {
  return sdk::make_graph_extension<Device, Queue, Kernel, Graph>();
}

}  // namespace kernport::level_zero
