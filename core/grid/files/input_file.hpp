// A regular file that is open for loading.
#pragma once

#include <cstdint>
#include <fstream>
#include <kernport/result.hpp>
#include <string>
#include <string_view>

namespace kernport::files {

struct InputFile {
  [[nodiscard]] static Result<InputFile> open(const std::string& path);

  // An error that names the file.
  [[nodiscard]] Failure refuse_because(std::string_view cause) const;

  std::string path;
  std::ifstream stream;
  std::uint64_t size = 0;
};

}  // namespace kernport::files
