// "graph/1", with the driver's graphs.
#include "shared/cuda_family/graph.hpp"

#include "extensions.hpp"

namespace kernport::cuda {
namespace {

struct GraphCalls {
  using Draft = Resource<CUgraph, &Api::cuGraphDestroy>;
  using Executable = Resource<CUgraphExec, &Api::cuGraphExecDestroy>;
  using Node = CUgraphNode;
  using KernelNode = CUDA_KERNEL_NODE_PARAMS_v1;

  static constexpr auto create = &Api::cuGraphCreate;
  static constexpr auto get_nodes = &Api::cuGraphGetNodes;
  static constexpr auto add_empty = &Api::cuGraphAddEmptyNode;
  static constexpr auto add_child = &Api::cuGraphAddChildGraphNode;
  static constexpr auto add_kernel = &Api::cuGraphAddKernelNode_v1;
  static constexpr auto set_kernel = &Api::cuGraphKernelNodeSetParams_v1;
  static constexpr auto prepare = &Api::cuGraphInstantiateWithFlags;
  static constexpr auto set_prepared_kernel = &Api::cuGraphExecKernelNodeSetParams_v1;
  static constexpr auto launch = &Api::cuGraphLaunch;
  static constexpr auto begin_capture = &Api::cuStreamBeginCapture;
  static constexpr auto end_capture = &Api::cuStreamEndCapture;
  static constexpr auto relaxed = CU_STREAM_CAPTURE_MODE_RELAXED;

  static KernelNode kernel_node(const Kernel& kernel, const kernport_launch_shape& shape,
                                void** pointers) {
    const auto& count = shape.group_count;
    const auto& size = shape.group_size;
    return {.func = kernel.handle,
            .gridDimX = count[0],
            .gridDimY = count[1],
            .gridDimZ = count[2],
            .blockDimX = size[0],
            .blockDimY = size[1],
            .blockDimZ = size[2],
            .sharedMemBytes = shape.shared_memory_bytes,
            .kernelParams = pointers};
  }
};

using Graph = cuda_family::Graph<Device, Queue, Kernel, GraphCalls>;

}  // namespace

sdk::Extension graph_extension(const Device& device) {
  return sdk::only_if(Graph::suits(device),
                      sdk::make_graph_extension<Device, Queue, Kernel, Graph>());
}

}  // namespace kernport::cuda
