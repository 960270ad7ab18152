// The two ways from OpenCL C to SPIR-V, of which Intel's goes on to native code. Sources need no
// headers here.
#pragma once

#include <filesystem>
#include <kernport/sdk/types.hpp>

namespace kernport::level_zero {

// Intel's offline compiler.
struct Ocloc {
  [[nodiscard]] static const Result<Ocloc>& find();

  [[nodiscard]] Result<std::string> identity() const;
  [[nodiscard]] Result<sdk::Compiled> to_spirv(const sdk::Source& source) const;
  // Here the source's text is SPIR-V.
  [[nodiscard]] Result<sdk::Compiled> to_native(const sdk::Source& source,
                                                const std::string& architecture) const;

  std::filesystem::path command;
};

// Clang, and the llvm-spirv of the same LLVM.
struct Clang {
  [[nodiscard]] static const Result<Clang>& find();

  [[nodiscard]] Result<std::string> identity() const;
  [[nodiscard]] Result<sdk::Compiled> to_spirv(const sdk::Source& source) const;

  std::filesystem::path clang;
  std::filesystem::path translator;
};

}  // namespace kernport::level_zero
