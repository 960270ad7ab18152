// The kernels in backends' own languages, in backends.md and cuda.md.
#include "docs/fragment.hpp"

namespace docs {
namespace {

struct HandWritten : Fragment, testing::WithParamInterface<std::string> {
  HandWritten() : Fragment(GetParam()) {}

  kernport::Result<> run() {
    KERNPORT_LET(module, device.compile(add_source(backend())));
    KERNPORT_LET(add, module.kernel("add"));
    const std::uint32_t count = 2;
    const kernport::Buffer cells = buffer_of<int>({1, 2, 3});
#include "backends/hand-written-kernels.cpp"
    EXPECT_EQ(unwrap(queue.read<int>(cells)), (std::vector{6, 7, 3}));
    return {};
  }
};
KERNPORT_ON_EVERY_BACKEND(HandWritten);
TEST_P(HandWritten, Adds) { EXPECT_OK(run()); }

const std::string& shift_source = block("cuda/launches.cuda");
const std::string& rotate_source = block("cuda/the-grid-barrier.cuda");

FRAGMENT_TEST(CudaWithNoGpu, "") {
  if (const auto nvrtc = find_nvrtc(); !nvrtc) return skip(nvrtc.error().message);
  KERNPORT_LET(compiler, kernport::Compiler::open("cuda"));
  for (const std::string& source : {add_source("cuda"), shift_source, rotate_source})
    KERNPORT_TRY(compiler.compile({source}));
  return {};
}

FRAGMENT_TEST(TexturesAndSurfaces, "cuda") {
  KERNPORT_LET(module, device.compile(shift_source));
  KERNPORT_LET(from, device.image({.extent = {4, 2}}));
  KERNPORT_LET(to, device.image({.extent = {4, 2}}));
  std::vector<float> texels = {0, 2, 4, 6, 10, 12, 14, 16};
  KERNPORT_TRY(queue.write(from, texels));
  KERNPORT_TRY(queue.launch(unwrap(module.kernel("shift")), {{2}, {4}}, unwrap(to.surface()),
                            unwrap(from.texture({.filter = KERNPORT_FILTER_LINEAR}))));
  KERNPORT_TRY(queue.read(texels, to));
  EXPECT_EQ(texels, (std::vector<float>{1, 3, 5, 6, 11, 13, 15, 16}));
  return {};
}

FRAGMENT_TEST(TheGridBarrier, "cuda") {
  KERNPORT_LET(module, device.compile(rotate_source));
  const kernport::Buffer cells = buffer_of<int>({1, 2, 3, 4, 5, 6});
  const kernport::Buffer state = buffer_of<unsigned>({0, 0});
  KERNPORT_TRY(queue.launch_cooperative(unwrap(module.kernel("rotate")), {{3}, {2}}, cells, state));
  EXPECT_EQ(unwrap(queue.read<int>(cells)), (std::vector{2, 3, 4, 5, 6, 1}));
  return {};
}

}  // namespace
}  // namespace docs
