// What the hip plugin does beyond what the conformance suite asks of any.
#include <gmock/gmock.h>

#include <kernport/sdk/library.hpp>

#include "hip/on_test_library.hpp"
#include "hip_api.hpp"

namespace kernport::test {
namespace {

using testing::ElementsAre;

// The same library, as another user of HIP in the process has it.
struct Runtime : sdk::Symbols {
  KERNPORT_SYMBOL(hipGetDevice);
  KERNPORT_SYMBOL(hipSetDevice);
  KERNPORT_SYMBOL(hipGetLastError);
  KERNPORT_SYMBOL(hipMalloc);
  KERNPORT_SYMBOL(hipFree);
};

class Hip : public testing::Test {
 protected:
  Binary binary_for(const std::string& architecture) const {
    return unwrap(unwrap(Compiler::open("hip", architecture)).compile({kernels_for("hip")}));
  }

  int five_plus_one_by(const Module& loaded) const {
    const Buffer cell = on.upload<int>({5});
    unwrap(on.queue.launch(unwrap(loaded.kernel("add")), {}, cell, 1));
    return on.download<int>(cell)[0];
  }

  void expect_refused_if_cut_short(const Binary& whole) const {
    for (std::size_t size = 1; size < whole.size(); size += 1 + size / 8) {
      for (const std::size_t kept : {size, whole.size() - size}) {
        EXPECT_TRUE(failed_with(on.device.load(std::span(whole).first(kept)), Status::bad_input,
                                {"binary"}))
            << kept;
      }
    }
  }

  const Workbench on = workbench_on();
  const Runtime runtime = unwrap(sdk::load_symbols<Runtime>(test_rocm / "lib/libamdhip64.so.6"));
};

Binary bundle_of(const Binary& object) {
  Binary bundle;
  const auto add_text = [&](std::string_view text) {
    for (const char letter : text) bundle.push_back(Binary::value_type(letter));
  };
  const auto add_number = [&](std::uint64_t number) {
    add_text({reinterpret_cast<const char*>(&number), sizeof number});
  };
  constexpr std::size_t start = 256;
  add_text("__CLANG_OFFLOAD_BUNDLE__");
  add_number(2);
  for (const std::string_view name :
       {"host-x86_64-unknown-linux", "hipv4-amdgcn-amd-amdhsa--gfx90a"}) {
    add_number(start);
    add_number(name.starts_with("host") ? 0 : object.size());
    add_number(name.size());
    add_text(name);
  }
  bundle.resize(start);
  bundle.insert(bundle.end(), object.begin(), object.end());
  return bundle;
}

TEST_F(Hip, DescribesItsGpu) {
  const kernport_device_info info = on.device.info();
  EXPECT_STREQ(info.architecture, "gfx90a:sramecc+:xnack-");
  EXPECT_STREQ(info.pci_id, "0000:c0:00.0");
  EXPECT_EQ(info.subgroup_size, 64);
  EXPECT_THAT(info.max_group_count, ElementsAre(INT32_MAX, 65535, 65535));
}

TEST_F(Hip, LoadsACodeObjectOrABundleButOnlyWhole) {
  const Binary object = binary_for("gfx90a");
  for (const Binary& binary : {object, bundle_of(object)}) {
    EXPECT_EQ(five_plus_one_by(unwrap(on.device.load(binary))), 6);
    expect_refused_if_cut_short(binary);
  }
}

TEST_F(Hip, RefusesABinaryForAnotherArchitecture) {
  EXPECT_TRUE(failed_with(on.device.load(binary_for("gfx1100")), Status::unsupported,
                          {"build the binary for this GPU's architecture"}));
}

TEST_F(Hip, RefusesANameThatIsNoArchitecture) {
  for (const char* name : {"sm_90", "gfx", "gfx90a -O0", "gfx90a:../x"})
    EXPECT_TRUE(failed_with(Compiler::open("hip", name), Status::bad_input, {name}));
}

TEST_F(Hip, OutlivesACompilerThatCrashes) {
  const auto compiled = unwrap(Compiler::open("hip", "gfx9999")).compile({kernels_for("hip")});
  EXPECT_TRUE(failed_with(compiled, Status::compile_failed, {"hiprtc crashed", "gfx9999"}));
  EXPECT_EQ(five_plus_one_by(unwrap(on.device.compile(kernels_for("hip")))), 6);
}

TEST_F(Hip, RefusesArgumentsThatTheKernelDoesNotTake) {
  const Kernel add = on.kernel("add");
  const Buffer cell = on.upload<int>({0});
  EXPECT_TRUE(failed_with(on.queue.launch(add, {}, cell), Status::bad_input, {"takes 2"}));
  EXPECT_TRUE(failed_with(on.queue.launch(add, {}, cell, 1.0), Status::bad_input, {"4 bytes"}));
}

TEST_F(Hip, RefusesMoreItemsThanHipCounts) {
  EXPECT_TRUE(
      failed_with(on.queue.launch(on.kernel("add"), {{1U << 22}, {1024}}, on.upload<int>({0}), 1),
                  Status::bad_input, {"4294967296 items along axis 0"}));
}

TEST_F(Hip, LeavesTheCallersDeviceAndLastErrorAsTheyWere) {
  const Workbench other = workbench_on(TestGpu::gfx1100);
  ASSERT_EQ(runtime.hipSetDevice(1), hipSuccess);
  EXPECT_THAT(other.download<int>(other.upload<int>({3})), ElementsAre(3));
  EXPECT_FALSE(unwrap(unwrap(other.queue.record()).happened()));
  int current = 0;
  ASSERT_EQ(runtime.hipGetDevice(&current), hipSuccess);
  EXPECT_EQ(current, 1);
  EXPECT_EQ(runtime.hipGetLastError(), hipSuccess);
  ASSERT_EQ(runtime.hipSetDevice(0), hipSuccess);
}

TEST_F(Hip, WrapsOnlyItsOwnDevicesMemoryAndStreams) {
  const Workbench other = workbench_on(TestGpu::gfx1100);
  void* memory = nullptr;
  ASSERT_EQ(runtime.hipMalloc(&memory, 64), hipSuccess);
  void* const middle = static_cast<char*>(memory) + 32;
  int on_host = 0;
  EXPECT_OK(on.device.wrap_buffer(middle, 32));
  EXPECT_TRUE(failed_with(on.device.wrap_buffer(middle, 33), Status::bad_input, {"32 bytes"}));
  EXPECT_TRUE(failed_with(on.device.wrap_buffer(&on_host, 4), Status::bad_input));
  EXPECT_TRUE(failed_with(other.device.wrap_buffer(memory, 4), Status::bad_input));
  EXPECT_EQ(runtime.hipFree(memory), hipSuccess);

  EXPECT_TRUE(failed_with(on.device.wrap_queue(unwrap(other.queue.native())), Status::bad_input));
  EXPECT_TRUE(failed_with(on.device.wrap_queue(hipStreamPerThread), Status::bad_input));
  const Workbench by_default{other.device, unwrap(other.device.wrap_queue(nullptr))};
  EXPECT_THAT(by_default.download<int>(by_default.upload<int>({3})), ElementsAre(3));
}

TEST_F(Hip, KeepsABoxBetweenPinnedBuffersInOrder) {
  const Buffer from = unwrap(on.device.allocate_pinned(8));
  const Buffer to = unwrap(on.device.allocate_pinned(4));
  ASSERT_OK(on.queue.copy(from, 0, on.upload<char>({1, 2, 3, 4, 5, 6, 7, 8}), 0, 8));
  ASSERT_OK(on.queue.copy_box(to, {}, from, {.row_pitch = 4}, {2, 2, 1}));
  EXPECT_THAT(on.download<char>(to), ElementsAre(1, 2, 5, 6));
}

TEST_F(Hip, ReplaysWhatHipCannotCapture) {
  const Kernel add = on.kernel("add");
  const Buffer cell = unwrap(on.device.allocate_managed(sizeof(int)));
  cell.on_host<int>()[0] = 0;
  const Graph cooperating =
      unwrap(on.queue.record_graph([&] { return on.queue.launch_cooperative(add, {}, cell, 1); }));
  const Graph prefetching =
      unwrap(on.queue.record_graph([&] { return on.queue.prefetch(cell, 0, cell.size(), true); }));
  for (const Graph& graph : {cooperating, prefetching, cooperating})
    ASSERT_OK(on.queue.replay(graph));
  EXPECT_THAT(on.download<int>(cell), ElementsAre(2));
}

}  // namespace
}  // namespace kernport::test
