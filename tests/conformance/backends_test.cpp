// Each backend conforms, has the capabilities that its vendor allows, and works beside the others.
#include "support/backends.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <numeric>

#include "conformance/run.hpp"
#include "conformance/samples.hpp"

namespace kernport::test {
namespace {

// Before any driver starts: two devices from PoCL, where that is the driver.
[[maybe_unused]] const int two_devices = setenv("POCL_DEVICES", "pthread pthread", 0);

using Backends = BackendTest;
KERNPORT_ON_EVERY_BACKEND(Backends);

TEST_P(Backends, PassTheSuite) {
  const SuiteRun run = run_suite({.device = device()});
  EXPECT_EQ(run.failed, 0) << run.output;
  EXPECT_THAT(run.output, testing::Not(testing::HasSubstr("hand-written")));
}

TEST_P(Backends, HaveTheirCapabilities) {
  const std::string name = device_info().name, table = capability_table(device());
  if (backend() == "cpu") {
    EXPECT_EQ(table,
              "borrow cooperative fill free_memory global ~graph host_call link managed native "
              "occupancy ~peer_copy pinned priority strided_copy timing");
  } else if (backend() == "cuda") {
    EXPECT_EQ(table,
              "cooperative fill free_memory global graph host_call image kernel_attribute link "
              "managed native occupancy peer_copy persisting_cache pinned priority strided_copy "
              "template timing");
  } else if (backend() == "level_zero") {
    EXPECT_EQ(table,
              "fill graph host_call managed native ~peer_copy pinned priority strided_copy timing");
  } else if (name.starts_with("pthread")) {
    EXPECT_EQ(table,
              "borrow fill ~graph host_call image link managed native ~peer_copy pinned "
              "strided_copy timing");
  } else if (name.starts_with("NVIDIA")) {
    EXPECT_EQ(table,
              "fill ~graph host_call image link native ~peer_copy pinned strided_copy timing");
  } else {
    GTEST_SKIP() << "no table is known for " << name << ", which has: " << table;
  }
}

std::vector<Device> every_device() {
  std::vector<Device> devices;
  for (const std::string& backend : backend_names)
    for (int index = 0; const auto device = Device::open({backend, std::to_string(index)}); ++index)
      if (devices.push_back(*device); index == 1) break;
  return devices;
}

TEST(SeveralDevices, PassDataFromEachToEach) {
  const std::vector<Device> devices = every_device();
  if (devices.size() < 2) GTEST_SKIP() << "there is only one device";
  std::vector<int> sent(100'000);
  std::iota(sent.begin(), sent.end(), 1);
  std::vector<int> wanted(sent.size(), -1);
  std::copy(sent.begin() + 2, sent.end(), wanted.begin() + 1);

  for (const Device& from : devices)
    for (const Device& to : devices) {
      const Queue sender = unwrap(from.queue()), receiver = unwrap(to.queue());
      const Buffer source = unwrap(from.allocate(sent.size() * sizeof(int)));
      const Buffer target = unwrap(to.allocate(source.size()));
      ASSERT_OK(sender.write_async(source, 0, sent));
      ASSERT_OK(receiver.fill(target, -1));
      ASSERT_OK(copy_between(receiver, target, 4, sender, source, 8, source.size() - 8));
      ASSERT_OK(sender.fill(source, 0));
      EXPECT_TRUE(unwrap(receiver.read<int>(target)) == wanted)
          << "from " << from.backend() << " to " << to.backend();
    }
}

TEST(SeveralDevices, OfOneBackendAreKeptApart) {
  const auto first = Device::open({"opencl", "0"}), second = Device::open({"opencl", "1"});
  if (!second) GTEST_SKIP() << second.error().message;
  const Buffer buffer = unwrap(unwrap(first).allocate(4));
  EXPECT_TRUE(failed_with(unwrap(second->queue()).fill(buffer, 0), Status::bad_input));
  const SuiteRun run = run_suite({.only = "memory/", .device = *second});
  EXPECT_EQ(run.failed, 0) << run.output;
}

// A machine with no GPU can at least compile them.
TEST(CudaSamples, Compile) {
  const auto compiler = Compiler::open("cuda");
  if (!compiler) GTEST_SKIP() << compiler.error().message;
  const auto sample = [&](const char* name) { return conformance::find_sample(*compiler, name); };
  const auto basic = compiler->compile({sample("basic")});
  if (!basic && basic.error().status == Status::not_found) GTEST_SKIP() << basic.error().message;
  EXPECT_OK(basic);
  for (const char* name : {"global", "barrier", "images"})
    EXPECT_OK(compiler->compile({sample(name)})) << name;
  EXPECT_OK(compiler->compile(conformance::answer_source(sample("answer"))));
  EXPECT_OK(compiler->build({{{sample("caller")}, {sample("callee")}}}));
  EXPECT_OK(compiler->build({{{sample("template")}}, {"scale<float, 3>", "scale<int, -2>"}}));
}

}  // namespace
}  // namespace kernport::test
