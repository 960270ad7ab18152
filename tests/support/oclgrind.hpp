// Makes Oclgrind, a simulator that sees stray accesses and data races, the only OpenCL driver.
// A process chooses its drivers once, so a test that does this is a program of its own.
#pragma once

#include <fstream>
#include <iterator>
#include <kernport/runtime.hpp>

#include "support/results.hpp"
#include "support/temporary_directory.hpp"
#include "support/variables.hpp"

namespace kernport::test {

class Oclgrind {
 public:
  static constexpr const char* driver = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

  Oclgrind() {
    std::ofstream(directory_ / "oclgrind.icd") << driver << '\n';
    set_variable("OCL_ICD_VENDORS", directory_.path());
    set_variable("OCL_ICD_FILENAMES", "");
    set_variable("OCLGRIND_DATA_RACES", "1");
    set_variable("OCLGRIND_LOG", directory_ / "log");
    device_ = unwrap(Device::open({"opencl", "Oclgrind"}));
  }

  const Device& device() const { return device_; }

  // All that it has found so far.
  std::string complaints() const {
    std::ifstream log(directory_ / "log");
    if (!log) return "there is no log";
    return {std::istreambuf_iterator<char>(log), {}};
  }

 private:
  TemporaryDirectory directory_;
  Device device_;
};

}  // namespace kernport::test
