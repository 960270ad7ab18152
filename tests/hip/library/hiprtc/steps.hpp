// The steps of the test hiprtc, apart from running g++.
#pragma once

#include <filesystem>
#include <kernport/sdk/types.hpp>

namespace kernport::test::hip {

struct Unit {
  std::string text;
  std::vector<std::string> kernels;
};

// Makes C++ of preprocessed HIP C++, and adds what machine.hpp says that a module exports.
Unit rewrite(std::string_view preprocessed, const std::string& architecture,
             std::span<const std::string> expressions);

// The name of the kernel that the expression of this index stands for.
inline std::string instance_name(std::size_t index) { return "instance" + std::to_string(index); }

// A code object with AMD's metadata for the kernels, whose one loadable segment is the library.
Result<std::string> package(const std::filesystem::path& library,
                            std::span<const std::string> kernels);

}  // namespace kernport::test::hip
