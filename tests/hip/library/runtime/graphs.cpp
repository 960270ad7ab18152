// Graphs run their nodes from the last to the first, as far as the dependencies allow.
#include <algorithm>
#include <deque>
#include <vector>

#include "runtime.hpp"

using namespace kernport::test::hip;

struct hipGraphNode {
  std::size_t index;
  std::vector<std::size_t> after;
  Work work;
};

struct ihipGraph {
  void operator()() const {
    std::vector<bool> done(nodes.size());
    for (std::size_t at = nodes.size(); at-- > 0;) run(at, done);
  }

  void run(std::size_t at, std::vector<bool>& done) const {
    if (done[at]) return;
    done[at] = true;
    for (const std::size_t earlier : nodes[at].after) run(earlier, done);
    nodes[at].work();
  }

  std::deque<hipGraphNode> nodes;
};

struct hipGraphExec {
  ihipGraph graph;
};

namespace kernport::test::hip {
namespace {

hipGraphNode_t add_node(hipGraph_t graph, const hipGraphNode_t* after, std::size_t count,
                        Work work) {
  hipGraphNode node{graph->nodes.size(), {}, std::move(work)};
  for (std::size_t at = 0; at < count && !ignores("dependencies"); ++at) {
    require(std::count(after, after + count, after[at]) == 1, "a dependency is named twice");
    node.after.push_back(after[at]->index);
  }
  return &graph->nodes.emplace_back(std::move(node));
}

}  // namespace

void append(hipGraph_t graph, Work work) {
  hipGraphNode node{graph->nodes.size(), {}, std::move(work)};
  if (node.index > 0) node.after = {node.index - 1};
  graph->nodes.push_back(std::move(node));
}

}  // namespace kernport::test::hip

hipError_t hipGraphCreate(hipGraph_t* graph, unsigned flags) {
  return serve([&] {
    require(flags == 0, "the flags must be 0");
    *graph = new ihipGraph;
  });
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
  return serve([&] { delete graph; });
}

hipError_t hipGraphGetNodes(hipGraph_t graph, hipGraphNode_t* nodes, size_t* count) {
  return serve([&] {
    require(nodes == nullptr, "the test runtime only counts nodes", hipErrorNotSupported);
    *count = graph->nodes.size();
  });
}

hipError_t hipGraphAddEmptyNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after,
                                size_t count) {
  return serve([&] { *node = add_node(graph, after, count, [] {}); });
}

hipError_t hipGraphAddChildGraphNode(hipGraphNode_t* node, hipGraph_t graph,
                                     const hipGraphNode_t* after, size_t count, hipGraph_t child) {
  return serve([&] { *node = add_node(graph, after, count, *child); });
}

hipError_t hipGraphAddKernelNode(hipGraphNode_t* node, hipGraph_t graph,
                                 const hipGraphNode_t* after, size_t count,
                                 const hipKernelNodeParams* launch) {
  return serve([&] { *node = add_node(graph, after, count, make_launch(*launch)); });
}

hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t node, const hipKernelNodeParams* launch) {
  return serve([&] { node->work = make_launch(*launch); });
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* executable, hipGraph_t graph,
                                        unsigned long long) {
  return serve([&] { *executable = new hipGraphExec{*graph}; });
}

hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t executable, hipGraphNode_t node,
                                           const hipKernelNodeParams* launch) {
  return serve([&] { executable->graph.nodes.at(node->index).work = make_launch(*launch); });
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
  return serve([&] { delete executable; });
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
  return serve([&] {
    require_no_capture(stream);
    enqueue(stream, executable->graph);
  });
}
