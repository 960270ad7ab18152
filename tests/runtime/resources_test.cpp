// Capabilities, kinds of memory, the pool's controls, images, and what a module is made from.
#include <kernport/extensions/managed.h>

#include <future>

#include "runtime/fixtures.hpp"

namespace kernport::test {
namespace {

using testing::ElementsAre;

using Capabilities = OnMock;

TEST_F(Capabilities, AreEmulatedOrAbsentOnABareDevice) {
  const Device device = open("small");
  std::vector<std::string> emulated;
  for (const std::string& name : capabilities()) {
    EXPECT_NE(device.supports(name), KERNPORT_NATIVE) << name;
    if (device.supports(name) == KERNPORT_EMULATED) emulated.push_back(name);
  }
  EXPECT_THAT(emulated, ElementsAre("fill/1", "graph/1", "peer_copy/1", "strided_copy/1"));
  EXPECT_EQ(open("large").supports("fill/1"), KERNPORT_NATIVE);
}

TEST_F(Capabilities, AMissingOneIsNamed) {
  const Device device = open("small");
  const Module module = unwrap(device.compile("1"));
  const Kernel kernel = unwrap(module.kernel("add"));
  const auto lacks = [](const auto& result, const char* name) {
    return failed_with(result, Status::unsupported, {"'mock'", name});
  };
  EXPECT_TRUE(lacks(device.free_memory(), "free_memory/1"));
  EXPECT_TRUE(lacks(device.allocate_pinned(1), "pinned/1"));
  EXPECT_TRUE(lacks(device.allocate_managed(1), "managed/1"));
  EXPECT_TRUE(lacks(device.image({{4}}), "image/1"));
  EXPECT_TRUE(lacks(device.native(), "native/1"));
  EXPECT_TRUE(lacks(device.reset_persisting(), "persisting_cache/1"));
  EXPECT_TRUE(lacks(device.build({{{"1"}, {"2"}}}), "link/1"));
  EXPECT_TRUE(lacks(device.build({{{"1"}}, {"2"}}), "template/1"));
  EXPECT_TRUE(lacks(module.global("number"), "global/1"));
  EXPECT_TRUE(lacks(kernel.occupancy(1), "occupancy/1"));
  EXPECT_TRUE(lacks(kernel.set(KERNPORT_KERNEL_SHARED_MEMORY_BYTES, 1), "kernel_attribute/1"));
}

TEST_F(Capabilities, ATableCountsOnlyIfItIsWhole) {
  constexpr auto unused = [](auto...) -> kernport_status { return KERNPORT_INTERNAL; };
  kernport_managed_extension table = {sizeof table, unused, unused, unused};
  driver.offers_resources = true;
  driver.tables = {{"managed/1", &table}, {"abacus/3", &table}};
  EXPECT_EQ(open("small").supports("managed/1"), KERNPORT_NATIVE);
  EXPECT_EQ(open("small").supports("abacus/3"), KERNPORT_NATIVE);
  EXPECT_EQ(open("small").supports("abacus/4"), KERNPORT_ABSENT);
  table.struct_size = sizeof table + 64;
  EXPECT_EQ(open("small").supports("managed/1"), KERNPORT_NATIVE);
  table.struct_size = sizeof table - 1;
  EXPECT_EQ(open("small").supports("managed/1"), KERNPORT_ABSENT);
  table = {sizeof table, unused, unused, nullptr};
  EXPECT_EQ(open("small").supports("managed/1"), KERNPORT_ABSENT);
}

class WithResources : public OnMock {
 protected:
  static Device open_with_resources(mock::Controls& controls) {
    controls.offers_resources = true;
    return open("small");  // of 64 MiB
  }

  int number_of(const Result<Module>& module) const {
    return int_in(unwrap(unwrap(module).global("number")), queue);
  }

  const Device device = open_with_resources(driver);
  const Queue queue = unwrap(device.queue());
};

using Memory = WithResources;

TEST_F(Memory, ThePoolCountsWhatItHolds) {
  const Buffer held = unwrap(device.allocate(mebibyte));
  for (int time = 0; time < 3; ++time) unwrap(device.allocate(2 * mebibyte));
  EXPECT_THAT(unwrap(device.pool()), testing::FieldsAre(testing::_, mebibyte, 2 * mebibyte,
                                                        3 * mebibyte, 64 * mebibyte, 2, 2));
}

TEST_F(Memory, AReleasedBufferIsInUseUntilItsWorkHasEnded) {
  ASSERT_OK(queue.fill(unwrap(device.allocate(mebibyte)), 0, 4, 0));
  ASSERT_OK(device.trim_pool());
  EXPECT_EQ(unwrap(device.pool()).used_bytes, mebibyte);
  ASSERT_OK(queue.finish());
  EXPECT_EQ(unwrap(device.pool()).used_bytes, 0);
}

TEST_F(Memory, TrimmingGivesBackBothPools) {
  driver.free_bytes = 10 * mebibyte;
  unwrap(device.allocate(mebibyte));
  unwrap(device.allocate_pinned(mebibyte));
  EXPECT_EQ(unwrap(device.free_memory()), 8 * mebibyte);
  ASSERT_OK(device.trim_pool());
  EXPECT_EQ(unwrap(device.free_memory()), 10 * mebibyte);
}

TEST_F(Memory, ALimitHoldsToTheByteAndCanBeLifted) {
  ASSERT_OK(device.limit_pool(mebibyte + 1));
  const Buffer held = unwrap(device.allocate(mebibyte + 1));
  EXPECT_TRUE(
      failed_with(device.allocate(1), Status::out_of_memory, {"the pool's limit of 1 MiB"}));
  ASSERT_OK(device.limit_pool(0));
  EXPECT_OK(device.allocate(1));
}

TEST_F(Memory, ALowerLimitFreesWhatIsAboveIt) {
  Buffer held = unwrap(device.allocate(2 * mebibyte));
  unwrap(device.allocate(3 * mebibyte));
  ASSERT_OK(device.limit_pool(mebibyte));
  EXPECT_EQ(driver.bytes, 2 * mebibyte);
  held = {};
  EXPECT_EQ(driver.bytes, 0);
}

TEST_F(Memory, ThreadsTogetherStayWithinTheLimit) {
  ASSERT_OK(device.limit_pool(3 * mebibyte));
  std::vector<std::future<Result<Buffer>>> threads(8);
  for (auto& thread : threads)
    thread = std::async(std::launch::async, [&] { return device.allocate(mebibyte); });
  for (auto& thread : threads) thread.wait();
  EXPECT_EQ(driver.bytes, 3 * mebibyte);
}

TEST_F(Memory, PinnedBuffersHaveAPoolOfTheirOwn) {
  const void* const first = unwrap(device.allocate_pinned(1000)).info().host_memory;
  ASSERT_NE(first, nullptr);
  EXPECT_EQ(unwrap(device.allocate(1000)).info().host_memory, nullptr);
  EXPECT_EQ(unwrap(device.allocate_pinned(999)).info().host_memory, first);
  EXPECT_EQ(driver.allocations, 2);
}

TEST_F(Memory, EveryKindTrimsThePoolBeforeItGivesUp) {
  driver.free_bytes = 6 * mebibyte;
  unwrap(device.allocate(4 * mebibyte));
  EXPECT_OK(device.allocate_pinned(5 * mebibyte));
  EXPECT_OK(device.allocate_managed(5 * mebibyte));
  unwrap(device.allocate(4 * mebibyte));
  EXPECT_OK(device.image({{5 * mebibyte}}));
  EXPECT_TRUE(failed_with(device.allocate_managed(7 * mebibyte), Status::out_of_memory, {"7 MiB"}));
  EXPECT_TRUE(failed_with(device.allocate_pinned(7 * mebibyte), Status::out_of_memory, {"pinned"}));
}

TEST_F(Memory, AdviceIsForARangeOfAManagedBuffer) {
  const Buffer managed = unwrap(device.allocate_managed(100));
  managed.on_host<int>()[0] = 7;
  EXPECT_EQ(int_in(managed, queue), 7);
  ASSERT_OK(managed.advise(10, 90, KERNPORT_ADVICE_PREFER_HOST));
  EXPECT_THAT(driver.noted, ElementsAre(10, 90, KERNPORT_ADVICE_PREFER_HOST));
  EXPECT_TRUE(failed_with(managed.advise(10, 91, 0), Status::bad_input, {"do not fit"}));
  EXPECT_TRUE(failed_with(managed.advise(4), Status::bad_input, {"no advice 4"}));
  EXPECT_TRUE(failed_with(unwrap(device.allocate(1)).advise(0), Status::bad_input, {"managed"}));
}

TEST_F(Memory, AWrappedBufferIsTheCallersAndStaysOutOfThePool) {
  int theirs = 7;
  EXPECT_EQ(int_in(unwrap(device.wrap_buffer(&theirs, sizeof theirs)), queue), 7);
  EXPECT_EQ(unwrap(unwrap(device.wrap_buffer(&theirs, sizeof theirs)).native()), &theirs);
  EXPECT_EQ(driver.buffers, 0);
  EXPECT_TRUE(failed_with(device.wrap_buffer(nullptr, 4), Status::bad_input, {"'handle' is NULL"}));
  EXPECT_TRUE(failed_with(device.wrap_buffer(&theirs, 0), Status::bad_input, {"size is 0"}));
}

using Images = WithResources;

TEST_F(Images, HaveAnExtentOfOneBeyondTheirRank) {
  const kernport_image_format format = unwrap(device.image({{5, 3}, 4})).info();
  EXPECT_EQ(format.rank, 2);
  EXPECT_THAT(format.extent, ElementsAre(5, 3, 1));
}

TEST_F(Images, RefuseFormatsThatMakeNoSense) {
  const auto refused = [&](kernport_image_format format, const char* cause) {
    format.struct_size = sizeof format;
    return failed_with(detail::create<Image>(kernport_image_create, device.get(), &format),
                       Status::bad_input, {cause});
  };
  EXPECT_TRUE(refused({0, 0, {4}, 1}, "1 to 3 axes, not 0"));
  EXPECT_TRUE(refused({0, 4, {4, 4, 4}, 1}, "1 to 3 axes, not 4"));
  EXPECT_TRUE(refused({0, 2, {4, 0}, 1}, "extent of 0 along axis 1"));
  EXPECT_TRUE(refused({0, 2, {4, 4, 2}, 1}, "extent of 2 along axis 2"));
  EXPECT_TRUE(refused({0, 1, {4}, 3}, "channels, not 3"));
  EXPECT_TRUE(refused({0, 1, {4}, 1, 8}, "texel type 8"));
  EXPECT_TRUE(refused({0, 3, {1 << 22, 1 << 22, 1 << 22}, 1}, "64 bits"));
}

TEST_F(Images, HaveOneChannelByDefault) {
  EXPECT_EQ(unwrap(device.image({{4}, 0})).info().channels, 1U);
}

TEST_F(Images, RefuseSamplingsThatNoDeviceHas) {
  const Image image = unwrap(device.image({{4}, 1, KERNPORT_TEXEL_U8}));
  EXPECT_TRUE(
      failed_with(image.texture({KERNPORT_FILTER_LINEAR}), Status::bad_input, {"integers"}));
  EXPECT_TRUE(
      failed_with(image.texture({0, KERNPORT_ADDRESS_WRAP}), Status::bad_input, {"normalised"}));
  EXPECT_TRUE(failed_with(image.texture({2}), Status::bad_input, {"filter 2"}));
  EXPECT_TRUE(failed_with(image.texture({0, 4, true}), Status::bad_input, {"address mode 4"}));
}

TEST_F(Images, LiveAsLongAsTheirViews) {
  const int before = driver.handles;
  View view = unwrap(unwrap(device.image({{4}})).texture({0, KERNPORT_ADDRESS_MIRROR, true}));
  EXPECT_THAT(driver.noted, ElementsAre(0, KERNPORT_ADDRESS_MIRROR));
  EXPECT_EQ(driver.handles, before + 2);
  view = {};
  EXPECT_EQ(driver.handles, before);
}

using Modules = WithResources;

TEST_F(Modules, AreLinkedOrInstantiatedAndCachedByAllTheirParts) {
  for (int time = 0; time < 2; ++time) {
    EXPECT_EQ(number_of(device.build({{{"1"}, {"2"}}})), 3);
    EXPECT_EQ(number_of(device.build({{{"1"}, {"3"}}})), 4);
    EXPECT_EQ(number_of(device.build({{{"1"}}, {"2", "3"}})), 6);
    EXPECT_EQ(number_of(device.build({{{"1"}}, {"23"}})), 23);
    EXPECT_EQ(driver.compiles, 4);
  }
}

TEST_F(Modules, LoadABinaryThatWasBuiltWithNoDevice) {
  const Binary binary = unwrap(unwrap(Compiler::open("mock")).build({{{"5"}, {"6"}}}));
  EXPECT_EQ(number_of(device.load(binary)), 11);
  EXPECT_TRUE(failed_with(device.load(Binary()), Status::bad_input, {"empty"}));
}

TEST_F(Modules, RefuseBuildsThatMakeNoSense) {
  EXPECT_TRUE(failed_with(device.build({}), Status::bad_input, {"no source"}));
  EXPECT_TRUE(
      failed_with(device.build({{{"1"}, {"2"}}, {"3"}}), Status::bad_input, {"one source"}));
  EXPECT_TRUE(
      failed_with(device.compile(Source{.text = "1", .headers = {{"a.h", ""}, {"a.h", ""}}}),
                  Status::bad_input, {"two headers named 'a.h'"}));
  for (const char* name : {"", "/a.h", "../a.h", "a/../../b.h", "a/", "..\\a.h", "a\n.h"})
    EXPECT_TRUE(failed_with(device.compile(Source{.text = "1", .headers = {{name, ""}}}),
                            Status::bad_input, {"relative path"}))
        << name;
  const kernport_build without_sources = {sizeof without_sources, 1};
  EXPECT_TRUE(
      failed_with(detail::create<Module>(kernport_module_build, device.get(), &without_sources),
                  Status::bad_input, {"source 0 of 1 is NULL"}));
}

TEST_F(Modules, StayLoadedForTheirGlobals) {
  Buffer global = unwrap(unwrap(device.compile("7")).global("number"));
  EXPECT_EQ(global.size(), sizeof(int));
  ASSERT_OK(queue.fill(global, 0, sizeof(int), 8));
  global = {};
  EXPECT_EQ(driver.modules, 1);
  ASSERT_OK(queue.finish());
  ASSERT_OK(device.trim_pool());
  EXPECT_EQ(driver.modules, 0);
}

using Kernels = WithResources;

// The device has 1000 bytes, and 2000 on request. The kernel declares 100.
TEST_F(Kernels, GetMoreSharedMemoryByAsking) {
  const Kernel kernel = adder(device, 1);
  const Buffer buffer = zero(device, queue);
  EXPECT_FALSE(queue.launch(kernel, {.shared_memory_bytes = 1900}, buffer, 0));
  EXPECT_EQ(unwrap(kernel.occupancy(64, 1900)), 0);
  ASSERT_OK(kernel.set(KERNPORT_KERNEL_SHARED_MEMORY_BYTES, 1900));
  EXPECT_THAT(driver.noted, ElementsAre(KERNPORT_KERNEL_SHARED_MEMORY_BYTES, 1900));
  EXPECT_OK(queue.launch(kernel, {.shared_memory_bytes = 1900}, buffer, 0));
  EXPECT_EQ(unwrap(kernel.occupancy(64, 1900)), 16);
}

TEST_F(Kernels, RefuseSettingsBeyondTheirDevice) {
  const Kernel kernel = adder(device, 1);
  EXPECT_TRUE(failed_with(kernel.set(KERNPORT_KERNEL_SHARED_MEMORY_BYTES, 1901), Status::bad_input,
                          {"1901", "1900"}));
  EXPECT_TRUE(failed_with(kernel.set(KERNPORT_KERNEL_SHARED_MEMORY_PERCENT, 101), Status::bad_input,
                          {"101 percent"}));
  EXPECT_TRUE(failed_with(kernel.set(9, 0), Status::bad_input, {"attribute 9"}));
  EXPECT_TRUE(failed_with(kernel.occupancy(0), Status::bad_input, {"at least one item"}));
  EXPECT_EQ(unwrap(kernel.occupancy(129)), 0);
}

}  // namespace
}  // namespace kernport::test
