// "graph/1". Launches are kernel nodes, which can be changed. All else is captured from a stream,
// and becomes a child graph.
#pragma once

#include <kernport/sdk/extensions/graph.hpp>
#include <set>

#include "device.hpp"

namespace kernport::cuda_family {

// `Calls` names the driver's types and functions: see a plugin's extensions/graph.cpp.
template <class Device, class Queue, class Kernel, class Calls>
class Graph {
 public:
  using Launch = sdk::Launch<Kernel>;

  explicit Graph(Device& device) : device_(device), draft_(device), executable_(device) {}

  // Whether the driver has every function.
  [[nodiscard]] static bool suits(const Device& device) {
    return device.has(Calls::create, Calls::Draft::releaser, Calls::get_nodes, Calls::add_empty,
                      Calls::add_child, Calls::add_kernel, Calls::set_kernel, Calls::prepare,
                      Calls::set_prepared_kernel, Calls::Executable::releaser, Calls::launch,
                      Calls::begin_capture, Calls::end_capture);
  }

  static sdk::Made<Graph> create(Device& device) {
    auto graph = std::make_unique<Graph>(device);
    KERNPORT_TRY(device.call("create a graph", Calls::create, &graph->draft_.handle, 0U));
    return graph;
  }

  Result<> add_launch(sdk::Nodes after, const Launch& launch) {
    KERNPORT_LET(node, kernel_node(launch));
    const auto code = add(after, Calls::add_kernel, &node);
    if (failed(code)) return launch.kernel.refusal(code, launch.shape);
    return {};
  }

  Result<> add_captured(sdk::Nodes after, const sdk::Enqueue<Queue>& enqueue) {
    Draft child(device_);
    KERNPORT_TRY(capture(enqueue, child));
    std::size_t size = 0;
    KERNPORT_TRY(device_.call(capturing, Calls::get_nodes, child.handle, nullptr, &size));
    return device_.api.check(capturing, size == 0 ? add(after, Calls::add_empty)
                                                  : add(after, Calls::add_child, child.handle));
  }

  Result<> set_launch(std::uint32_t index, const Launch& launch) {
    KERNPORT_LET(node, kernel_node(launch));
    const auto code = executable_.handle == nullptr
                          ? device_.enter(Calls::set_kernel, nodes_.at(index), &node)
                          : device_.enter(Calls::set_prepared_kernel, executable_.handle,
                                          nodes_.at(index), &node);
    if (failed(code)) return launch.kernel.refusal(code, launch.shape);
    return {};
  }

  Result<> replay(Queue& queue) {
    KERNPORT_TRY(queue.outside_graphs("replay another"));
    if (nodes_.empty()) return {};
    if (executable_.handle == nullptr) {
      KERNPORT_TRY(device_.call("prepare a graph", Calls::prepare, &executable_.handle,
                                draft_.handle, 0ULL));
    }
    return device_.call("replay a graph", Calls::launch, executable_.handle, queue.handle);
  }

 private:
  using Draft = typename Calls::Draft;
  using Node = typename Calls::Node;

  static constexpr const char* capturing = "capture work for a graph";

  // Calls one of the driver's functions that add a node, which refuse one that is named twice.
  template <class Function, class... Args>
  auto add(sdk::Nodes after, Function function, Args... args) {
    std::vector<Node> earlier;
    for (const std::uint32_t index : std::set(after.begin(), after.end()))
      earlier.push_back(nodes_.at(index));
    Node node = nullptr;
    const auto code =
        device_.enter(function, &node, draft_.handle, earlier.empty() ? nullptr : earlier.data(),
                      earlier.size(), args...);
    if (!failed(code)) nodes_.push_back(node);
    return code;
  }

  Result<typename Calls::KernelNode> kernel_node(const Launch& launch) {
    KERNPORT_LET(pointers, parameters_.point_to(launch.kernel.signature, launch.arguments));
    return Calls::kernel_node(launch.kernel, launch.shape, pointers);
  }

  // The relaxed mode forbids nothing to other threads, and lets a library allocate as it enqueues.
  Result<> capture(const sdk::Enqueue<Queue>& enqueue, Draft& child) {
    if (recorder_ == nullptr) {
      KERNPORT_LET(queue, Queue::create(device_));
      queue->captures = true;
      recorder_ = std::move(queue);
    }
    KERNPORT_TRY(device_.call(capturing, Calls::begin_capture, recorder_->handle, Calls::relaxed));
    const bool enqueued = enqueue(*recorder_);
    KERNPORT_TRY(device_.call(capturing, Calls::end_capture, recorder_->handle, &child.handle));
    if (!enqueued) return sdk::fail(Status::unsupported, "the driver could not capture the work");
    return {};
  }

  Device& device_;
  Draft draft_;
  typename Calls::Executable executable_;  // from the first replay on
  std::vector<Node> nodes_;
  decltype(Queue::parameters) parameters_;
  std::unique_ptr<Queue> recorder_;
};

}  // namespace kernport::cuda_family
