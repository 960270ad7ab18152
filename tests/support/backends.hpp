// Runs a test once on each backend:
//
//   using Copies = kernport::test::BackendTest;
//   KERNPORT_ON_EVERY_BACKEND(Copies);
//   TEST_P(Copies, KeepEveryByte) { ... device() ... }
//
// Names end in the backend's, so --gtest_filter='*/cuda' picks one.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <kernport/runtime.hpp>
#include <string>

#include "support/results.hpp"

namespace kernport::test {

inline const std::array<std::string, 5> backend_names = {"cpu", "opencl", "cuda", "hip",
                                                         "level_zero"};

// Skips with the reason if the backend has no device, but fails if the comma-separated list in
// KERNPORT_REQUIRE_BACKENDS names it. A device is opened once, and stays open until exit.
class DeviceTest : public testing::Test {
 protected:
  void SetUp() override;

  virtual const std::string& backend() const = 0;
  virtual kernport_features features_needed() const { return 0; }
  const Device& device() const { return device_; }
  kernport_device* device_handle() const { return device_.get(); }
  kernport_device_info device_info() const { return device_.info(); }
  bool device_has(kernport_features features) const {
    return (device_info().features & features) == features;
  }

 private:
  Device device_;
};

class BackendTest : public DeviceTest, public testing::WithParamInterface<std::string> {
 protected:
  const std::string& backend() const override { return GetParam(); }
};

}  // namespace kernport::test

#define KERNPORT_ON_EVERY_BACKEND(suite)                                                \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(::kernport::test::backend_names), \
                           [](const auto& each) { return each.param; })
