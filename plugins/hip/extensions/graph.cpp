// "graph/1". Core emulates it in ROCm 5, whose captures run some calls at once and drop others.

#include "shared/cuda_family/graph.hpp"

#include "extensions.hpp"

namespace kernport::hip {
namespace {

struct GraphCalls {
  using Draft = Resource<hipGraph_t, &Api::hipGraphDestroy>;
  using Executable = Resource<hipGraphExec_t, &Api::hipGraphExecDestroy>;
  using Node = hipGraphNode_t;
  using KernelNode = hipKernelNodeParams;

  static constexpr auto create = &Api::hipGraphCreate;
  static constexpr auto get_nodes = &Api::hipGraphGetNodes;
  static constexpr auto add_empty = &Api::hipGraphAddEmptyNode;
  static constexpr auto add_child = &Api::hipGraphAddChildGraphNode;
  static constexpr auto add_kernel = &Api::hipGraphAddKernelNode;
  static constexpr auto set_kernel = &Api::hipGraphKernelNodeSetParams;
  static constexpr auto prepare = &Api::hipGraphInstantiateWithFlags;
  static constexpr auto set_prepared_kernel = &Api::hipGraphExecKernelNodeSetParams;
  static constexpr auto launch = &Api::hipGraphLaunch;
  static constexpr auto begin_capture = &Api::hipStreamBeginCapture;
  static constexpr auto end_capture = &Api::hipStreamEndCapture;
  static constexpr auto relaxed = hipStreamCaptureModeRelaxed;

  // The order of the members depends on the platform.
  static Result<KernelNode> kernel_node(const Kernel& kernel, const kernport_launch_shape& shape,
                                        void** pointers) {
    KERNPORT_TRY(kernel.check(shape));
    KernelNode node{};
    node.func = kernel.handle;
    node.gridDim = {shape.group_count[0], shape.group_count[1], shape.group_count[2]};
    node.blockDim = {shape.group_size[0], shape.group_size[1], shape.group_size[2]};
    node.sharedMemBytes = shape.shared_memory_bytes;
    node.kernelParams = pointers;
    return node;
  }
};

using Graph = cuda_family::Graph<Device, Queue, Kernel, GraphCalls>;

}  // namespace

sdk::Extension graph_extension(const Device& device) {
  return sdk::only_if(device.api.release >= 6 && Graph::suits(device),
                      sdk::make_graph_extension<Device, Queue, Kernel, Graph>());
}

}  // namespace kernport::hip
