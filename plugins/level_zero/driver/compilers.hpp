// The two ways from OpenCL C to SPIR-V, of which Intel's goes on to native code. Sources need no
// headers here.
#pragma once

#include <filesystem>
#include <kernport/sdk/library.hpp>

namespace kernport::level_zero {

// Intel's offline compiler, libocloc.
class Ocloc : sdk::Symbols {
 public:
  [[nodiscard]] static const Result<Ocloc>& find();
  explicit Ocloc(sdk::Library opened) : Symbols(std::move(opened)) {}

  [[nodiscard]] Result<std::string> identity() const;
  [[nodiscard]] Result<sdk::Compiled> to_spirv(const sdk::Source& source) const;
  // Here the source's text is SPIR-V.
  [[nodiscard]] Result<sdk::Compiled> to_native(const sdk::Source& source,
                                                const std::string& architecture) const;

 private:
  // As ocloc_api.h declares them, which few systems have.
  using Invoke = int(unsigned argument_count, const char** arguments, std::uint32_t source_count,
                     const std::uint8_t** sources, const std::uint64_t* source_sizes,
                     const char** source_names, std::uint32_t header_count,
                     const std::uint8_t** headers, const std::uint64_t* header_sizes,
                     const char** header_names, std::uint32_t* out_count, std::uint8_t*** out_files,
                     std::uint64_t** out_sizes, char*** out_names);
  using FreeOutput = int(std::uint32_t* count, std::uint8_t*** files, std::uint64_t** sizes,
                         char*** names);

  static Result<Ocloc> load();
  [[nodiscard]] Result<sdk::Compiled> run(const sdk::Source& source, const char* input,
                                          const std::string& architecture, const char* mode) const;

  Invoke* invoke_ = reinterpret_cast<Invoke*>(bind("oclocInvoke"));
  FreeOutput* free_output_ = reinterpret_cast<FreeOutput*>(bind("oclocFreeOutput"));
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
