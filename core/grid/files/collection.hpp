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
  // Takes over the entries that the file has for frames up to that step.
  void recall(std::uint64_t last_step);
  // The frame lies beside the file, which is replaced whole.
  [[nodiscard]] Result<> add(const std::filesystem::path& frame, double time);

 private:
  std::filesystem::path path_;
  std::string entries_;
};

}  // namespace kernport::files
