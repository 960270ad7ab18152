// A test that gives a fragment of the manual the names that it uses, and checks what it leaves:
//
//   FRAGMENT_TEST(Borrowing, "cpu") {
//     std::vector<double> cells = ...;
//   #include "page/heading.cpp"
//     EXPECT_EQ(...);
//     return {};
//   }
//
// It has `device` and `queue` on that backend, or with "" on the best, and an empty directory.
// None of this is in the namespace kernport, since a reader's code is not.
#pragma once

#include <filesystem>
#include <kernport/kernport.hpp>
#include <vector>

#include "docs/blocks.hpp"
#include "support/backends.hpp"
#include "support/temporary_directory.hpp"

namespace docs {

using kernport::test::unwrap;

class Fragment : public kernport::test::DeviceTest {
 protected:
  explicit Fragment(std::string backend) : backend_(std::move(backend)) {
    std::filesystem::current_path(directory_.path());
  }
  ~Fragment() override { std::filesystem::current_path(start_); }

  const std::string& backend() const override { return backend_; }

  void SetUp() override {
    DeviceTest::SetUp();
    device = DeviceTest::device();
    if (device) queue = unwrap(device.queue());
  }

  static kernport::Result<> skip(const std::string& reason) {
    [&] { GTEST_SKIP() << reason; }();
    return {};
  }

  template <class T>
  kernport::Buffer buffer_of(const std::vector<T>& values) const {
    const kernport::Buffer buffer = unwrap(device.allocate(values.size() * sizeof(T)));
    unwrap(queue.write(buffer, 0, values));
    return buffer;
  }

  kernport::Device device;
  kernport::Queue queue;

 private:
  std::string backend_;
  std::filesystem::path start_ = std::filesystem::current_path();
  kernport::test::TemporaryDirectory directory_;
};

// A step adds 1 to each cell, so that cells count steps.
inline const std::string counting_text = R"(
  field u, next : f32[2]
  kernel blur { next = u + 1 }
  step { blur; swap u, next })";

// The kernel add(cells, amount) of backends.md, in a backend's language.
inline const std::string& add_source(std::string_view backend) {
  if (backend == "cpu") return block("backends/cpu.c");
  if (backend == "cuda" || backend == "hip") return block("backends/cuda.cuda");
  return block("backends/opencl.opencl");
}

inline kernport::Result<> find_nvrtc() {
  KERNPORT_LET(compiler, kernport::Compiler::open("cuda"));
  KERNPORT_TRY(compiler.compile({"// nothing"}));
  return {};
}

}  // namespace docs

#define FRAGMENT_TEST(name, backend)       \
  struct name : Fragment {                 \
    name() : Fragment(backend) {}          \
    kernport::Result<> run();              \
  };                                       \
  TEST_F(name, Runs) { EXPECT_OK(run()); } \
  kernport::Result<> name::run()
