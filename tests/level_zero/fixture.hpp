// The level_zero plugin on the test driver, which CTest puts under the real loader.
#pragma once

#include <kernport/sdk/process.hpp>

#include "plugins/workbench.hpp"
#include "support/backends.hpp"

namespace kernport::test {

using Cells = std::vector<int>;

// Each test has the device to itself, so the driver sees at its end whether all was given back.
class OnTestDriver : public testing::Test {
 protected:
  void SetUp() override {
    const Result<Device> device = Device::open({"level_zero", "0"});
    if (!device) GTEST_SKIP() << device.error().message;
    if (std::string_view(device->info().name) != "Test GPU")
      GTEST_SKIP() << "ZE_ENABLE_ALT_DRIVERS does not name the test driver";
    on = {*device};
  }

  static Device lesser_device() { return unwrap(Device::open({"level_zero", "Lesser"})); }

  Workbench on{Device(), Queue()};
};

}  // namespace kernport::test
