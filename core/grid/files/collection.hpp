// A .pvd file, which lists the frames of a time series for ParaView.
#pragma once

#include <filesystem>
#include <kernport/result.hpp>
#include <string>

namespace kernport::files {

class Collection {
 public:
  explicit Collection(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }
  // The frame lies beside the file, which is replaced whole.
  [[nodiscard]] Result<> add(const std::filesystem::path& frame, double time);

 private:
  std::filesystem::path path_;
  std::string entries_;
};

}  // namespace kernport::files
