// Tests the runtime in this process, on the mock plugin.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <kernport/runtime.hpp>
#include <kernport/sdk/process.hpp>
#include <sstream>

#include "platform/library.hpp"
#include "runtime/mock/controls.hpp"
#include "support/results.hpp"
#include "support/temporary_directory.hpp"
#include "support/variables.hpp"

namespace kernport::test {

namespace fs = std::filesystem;
using mock::mebibyte;
using testing::HasSubstr;
using testing::Not;

// What the build has put beside the test program.
inline fs::path built(const fs::path& name) {
  return platform::own_location().parent_path() / name;
}

inline fs::path mock_file() { return built("mock/kernport-mock") += platform::library_suffix; }

inline std::string read_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

inline void write_file(const fs::path& path, const std::string& text) {
  std::ofstream(path, std::ios::binary) << text;
}

inline std::vector<fs::path> files_in(const fs::path& directory) {
  return {fs::directory_iterator(directory), {}};
}

// A cache's directory also holds its ledger.
inline std::vector<fs::path> entries_in(const fs::path& cache) {
  std::vector<fs::path> files = files_in(cache);
  std::erase(files, cache / ".kernport-ledger");
  return files;
}

// Starts with fresh controls and an empty cache, and checks at the end that nothing is left open.
class OnMock : public testing::Test {
 protected:
  OnMock() {
    std::destroy_at(&driver);
    std::construct_at(&driver);
    set_variable("KERNPORT_CACHE_DIR", cache.path());
    set_variable("KERNPORT_DEVICE", "");
  }
  ~OnMock() override { EXPECT_EQ(driver.handles, 0); }

  static Device open(const std::string& name) { return unwrap(Device::open({"mock", name})); }

  // Adds `number` and its second argument to the int at its first.
  static Kernel adder(const Device& device, int number) {
    return unwrap(unwrap(device.compile(std::to_string(number))).kernel("add"));
  }

  static Buffer zero(const Device& device, const Queue& queue) {
    Buffer buffer = unwrap(device.allocate(sizeof(int)));
    unwrap(queue.write(buffer, 0, std::array{0}));
    return buffer;
  }

  static int int_in(const Buffer& buffer, const Queue& queue) {
    std::array<int, 1> value = {};
    unwrap(queue.read(value, buffer));
    return value[0];
  }

  mock::Controls& driver = load_mock();
  TemporaryDirectory cache;

 private:
  static mock::Controls& load_mock() {
    set_variable("KERNPORT_PLUGIN_PATH", mock_file().parent_path());
    unwrap(Compiler::open("mock"));
    return mock::controls_of(mock_file());
  }
};

}  // namespace kernport::test
