// Hand-written kernels' buffers, modules, queues and graphs, in library.md and the runtime's pages.
#include "docs/fragment.hpp"

namespace docs {
namespace {

// A kernel that runs `statement` for the index `i` of each group, in the device's language. Its
// parameters are a buffer of floats for each name in `buffers`, and then a float `x` if it uses
// one.
std::string source_for(const kernport::Device& device, const std::string& name,
                       const std::vector<std::string>& buffers, const std::string& statement) {
  const bool is_opencl = add_source(device.backend()) == add_source("opencl");
  std::vector<std::pair<std::string, std::string>> parameters;
  for (const std::string& buffer : buffers)
    parameters.emplace_back(is_opencl ? "global float*" : "float*", buffer);
  if (statement.find(" x") != std::string::npos) parameters.emplace_back("float", "x");

  std::string list, unpacked;
  for (const auto& [type, parameter] : parameters) {
    list += (list.empty() ? "" : ", ") + type + " " + parameter;
    unpacked += type + " " + parameter + " = *(" + type + "*)*at++;";
  }
  const std::string head =
      device.backend() == "cpu"
          ? "void " + name + "(void* const* at, const int* id) { int i = *id;" + unpacked
      : is_opencl ? "kernel void " + name + "(" + list + ") { int i = get_group_id(0);"
                  : "extern \"C\" __global__ void " + name + "(" + list + ") { int i = blockIdx.x;";
  return head + statement + "; }";
}

kernport::Kernel kernel_for(const kernport::Device& device, const std::vector<std::string>& buffers,
                            const std::string& statement) {
  return unwrap(unwrap(device.compile(source_for(device, "k", buffers, statement))).kernel("k"));
}

#include "runtime/the-runtime.cpp"

FRAGMENT_TEST(Scaling, "") {
  std::vector<float> values = {1, 2, 3};
  KERNPORT_TRY(scale(values, source_for(device, "scale", {"a"}, "a[i] *= x")));
  EXPECT_EQ(values, (std::vector<float>{2, 4, 6}));
  return {};
}

FRAGMENT_TEST(Launching, "") {
  const std::string& source = add_source(this->device.backend());
#include "library/the-runtime-in-cpp.cpp"
  EXPECT_EQ(result, std::vector(1024, 5));
  return {};
}

FRAGMENT_TEST(Images, "opencl") {
#include "memory/images.cpp"
  EXPECT_EQ(image.info().rank, 2);
  EXPECT_TRUE(texture);
  return {};
}

FRAGMENT_TEST(OptionsAndHeaders, "") {
  const std::string weights = "#define WEIGHT 3\n";
  const std::string text =
      "#include \"weights.h\"\n" + source_for(device, "k", {"a"}, "a[i] = RADIUS * WEIGHT");
#include "modules/modules-and-the-cache.cpp"
  const kernport::Buffer cell = buffer_of<float>({0});
  KERNPORT_TRY(queue.launch(unwrap(module.kernel("k")), {}, cell));
  EXPECT_EQ(unwrap(queue.read<float>(cell)).front(), 6);
  return {};
}

FRAGMENT_TEST(TimedEvents, "") {
  const kernport::Kernel kernel = kernel_for(device, {"a"}, "a[i] += 1");
  const kernport::LaunchShape shape;
  const kernport::Buffer on_device = buffer_of<float>({0});
  KERNPORT_LET(pinned, device.allocate_pinned(sizeof(float)));
  pinned.on_host<float>().front() = 2;
#include "queues/queues.cpp"
  EXPECT_GE(seconds, 0);
  EXPECT_EQ(unwrap(queue.read<float>(on_device)).front(), 3);
  return {};
}

FRAGMENT_TEST(Graphs, "") {
  const kernport::Kernel step = kernel_for(device, {"to", "from"}, "to[i] = from[i] + x");
  const kernport::LaunchShape shape;
  const kernport::Buffer current = buffer_of<float>({0}), next = buffer_of<float>({0});
  const float dt = 0.5;
#include "graphs/graphs.cpp"
  EXPECT_EQ(unwrap(queue.read<float>(current)).front(), 500);

  const kernport::Kernel add = kernel_for(device, {"to", "from"}, "to[i] += from[i]");
  const kernport::Buffer a = buffer_of<float>({0}), b = buffer_of<float>({0});
#include "graphs/graphs-2.cpp"
  EXPECT_EQ(unwrap(queue.read<float>(a)).front(), 3);
  EXPECT_EQ(unwrap(queue.read<float>(current)).front(), 501);
  KERNPORT_TRY(queue.replay(graph));
  EXPECT_EQ(unwrap(queue.read<float>(b)).front(), 3);
  return {};
}

}  // namespace
}  // namespace docs
