// Devices and memory, and the plugin beside bare Level Zero.
#include <kernport/extensions/native.h>
#include <level_zero/ze_api.h>

#include <kernport/sdk/library.hpp>

#include "level_zero/fixture.hpp"

namespace kernport::test {
namespace {

using Resources = OnTestDriver;
using ResourcesDeathTest = OnTestDriver;

struct Bare : sdk::Symbols {
  KERNPORT_SYMBOL(zeCommandListAppendBarrier);
  KERNPORT_SYMBOL(zeCommandListAppendMemoryCopy);
};

// Copies a buffer's first cell to its second.
ze_result_t bare_copy(void* queue, void* buffer) {
  const Bare ze = unwrap(sdk::load_symbols<Bare>("libze_loader.so.1"));
  auto* const list = static_cast<ze_command_list_handle_t>(queue);
  auto* const cells = static_cast<int*>(buffer);
  ze.zeCommandListAppendBarrier(list, nullptr, 0, nullptr);
  return ze.zeCommandListAppendMemoryCopy(list, cells + 1, cells, 4, nullptr, 0, nullptr);
}

TEST_F(Resources, AreDescribedAsTheDriverSays) {
  const kernport_device_info able = on.device.info(), lesser = lesser_device().info();
  EXPECT_STREQ(able.architecture, "0xfff0");
  EXPECT_STREQ(able.pci_id, "0000:f0:00.0");
  EXPECT_EQ(able.compute_units, 8);
  EXPECT_EQ(able.memory_bytes, 2ULL << 30);
  EXPECT_EQ(able.priority, KERNPORT_PRIORITY_NATIVE_GPU);
  EXPECT_EQ(able.features ^ lesser.features, KERNPORT_FEATURE_F64);
  EXPECT_EQ(able.subgroup_size, 16);
  EXPECT_EQ(lesser.subgroup_size, 1);
}

TEST_F(ResourcesDeathTest, DeviceMemoryIsOutOfTheHostsReach) {
  const Buffer cell = on.upload(Cells{1});
  auto* const address = static_cast<volatile int*>(unwrap(cell.native()));
  EXPECT_DEATH(*address = 2, "");
}

TEST_F(Resources, AShortageShowsWhenMemoryIsAllocated) {
  const std::uint64_t size = on.device.info().memory_bytes / 8 * 3;
  const Buffer first = unwrap(on.device.allocate(size)), second = unwrap(on.device.allocate(size));
  EXPECT_TRUE(failed_with(on.device.allocate(size), Status::out_of_memory));
  EXPECT_OK(on.device.allocate(size / 8));
}

TEST_F(Resources, ABoxWithAPitchBeyond32BitsIsCopied) {
  const Buffer cells = on.upload(Cells{1, 2, 3, 4, 5, 6});
  constexpr std::uint64_t huge = std::uint64_t{1} << 32;
  ASSERT_OK(on.queue.copy_box(cells, {16, huge, huge}, cells, {0, huge, huge}, {8, 1, 1}));
  EXPECT_EQ(on.download<int>(cells), (Cells{1, 2, 3, 4, 1, 2}));
}

TEST_F(Resources, AreLentToBareCalls) {
  const Buffer cells = on.upload(Cells(2));
  ASSERT_OK(on.queue.fill(cells, 0, 4, 9));
  ASSERT_EQ(bare_copy(unwrap(on.queue.native()), unwrap(cells.native())), ZE_RESULT_SUCCESS);
  EXPECT_EQ(on.download<int>(cells), (Cells{9, 9}));
}

TEST_F(Resources, BareCallsInAGraphRunAtEachReplay) {
  const Buffer cells = on.upload(Cells(2));
  const auto copy = [](const kernport_foreign_handles& handles) -> kernport_status {
    const auto* native = static_cast<const kernport_native_extension*>(handles.extension);
    const ze_result_t code =
        bare_copy(native->queue_handle(handles.queue), native->buffer_handle(handles.buffers[0]));
    return code == ZE_RESULT_SUCCESS ? KERNPORT_OK : KERNPORT_VENDOR_FAILED;
  };
  const Graph graph = unwrap(on.queue.record_graph([&] {
    return on.queue.foreign({KERNPORT_NATIVE_EXTENSION, "copy", {cells}}, copy);
  }));
  for (const int value : {3, 4}) {
    ASSERT_OK(on.queue.fill(cells, 0, 4, value));
    ASSERT_OK(on.queue.replay(graph));
    EXPECT_EQ(on.download<int>(cells), (Cells{value, value}));
  }
}

TEST_F(Resources, MemoryThatTheDeviceCannotUseIsNotWrapped) {
  int on_stack = 0;
  EXPECT_TRUE(failed_with(on.device.wrap_buffer(&on_stack, 4), Status::bad_input, {"context"}));
  const Buffer foreign = unwrap(lesser_device().allocate(4));
  EXPECT_TRUE(failed_with(on.device.wrap_buffer(unwrap(foreign.native()), 4), Status::bad_input,
                          {"context"}));
  const Buffer own = unwrap(on.device.allocate(4));
  EXPECT_TRUE(failed_with(on.device.wrap_buffer(unwrap(own.native()), 1 << 29), Status::bad_input,
                          {"as a buffer of"}));
}

}  // namespace
}  // namespace kernport::test
