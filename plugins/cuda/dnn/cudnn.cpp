#include "cudnn.hpp"

#include <fmt/core.h>

#include <array>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/process.hpp>

#include "driver/toolkit.hpp"

namespace kernport::cuda::dnn {
namespace {

namespace fs = std::filesystem;

constexpr const char* cudnn_file = "libcudnn.so.9";

// Where pip puts packages, for the Pythons that this user is likely to mean.
std::vector<fs::path> package_directories() {
  std::vector<fs::path> prefixes;
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    for (const fs::path& prefix : sdk::search_path(variable)) prefixes.push_back(prefix);
  for (const fs::path& home : sdk::search_path("HOME")) prefixes.push_back(home / ".local");
  for (const fs::path& python : sdk::find_programs("python3"))
    prefixes.push_back(python.parent_path().parent_path());
  prefixes.emplace_back("/usr/local");

  std::vector<fs::path> directories = sdk::search_path("PYTHONPATH");
  for (const fs::path& prefix : prefixes) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(prefix / "lib", ignored)) {
      if (!entry.path().filename().string().starts_with("python3")) continue;
      directories.push_back(entry.path() / "site-packages");
      directories.push_back(entry.path() / "dist-packages");
    }
  }
  return directories;
}

std::vector<fs::path> cudnn_directories() {
  std::vector<fs::path> directories;
  if (const Result<Toolkit> toolkit = find_toolkit(0)) {
    directories.push_back(toolkit->nvrtc.parent_path());
    directories.push_back(toolkit->nvrtc.parent_path() / "../../cudnn/lib");
  }
  for (const fs::path& prefix : sdk::search_path("CONDA_PREFIX"))
    directories.push_back(prefix / "lib");
  for (const fs::path& packages : package_directories())
    directories.push_back(packages / "nvidia/cudnn/lib");
  return directories;
}

Result<std::string> find_cudnn() {
  if (std::string chosen = sdk::environment("KERNPORT_CUDNN"); !chosen.empty()) return chosen;
  // This also finds one that the process has loaded already, as PyTorch does.
  if (sdk::Library::open_for_good(cudnn_file)) return cudnn_file;
  for (const fs::path& directory : cudnn_directories()) {
    std::error_code ignored;
    if (fs::exists(directory / cudnn_file, ignored)) return sdk::text_of(directory / cudnn_file);
  }
  return sdk::fail(Status::not_found,
                   fmt::format("cuDNN 9 ({}) is missing: install it, as with `pip install "
                               "nvidia-cudnn-cu13`, or set KERNPORT_CUDNN to its file",
                               cudnn_file));
}

int property(const Cudnn& cudnn, libraryPropertyType which) {
  int value = 0;
  cudnn.cudnnGetProperty(which, &value);
  return value;
}

Result<Cudnn> load_cudnn() {
  KERNPORT_LET(file, find_cudnn());
  KERNPORT_LET(cudnn, sdk::load_symbols<Cudnn>(file));
  if (property(cudnn, MAJOR_VERSION) == CUDNN_MAJOR) return cudnn;
  return sdk::fail(Status::not_found, fmt::format("{} is {}, but must be version {}", file,
                                                  cudnn.name(), CUDNN_MAJOR));
}

}  // namespace

Result<> Cudnn::check(const char* action, cudnnStatus_t code) const {
  if (code == CUDNN_STATUS_SUCCESS) return {};
  std::array<char, 1024> why{};
  cudnnGetLastErrorString(why.data(), why.size());
  Status status = is_unsupported(code) ? Status::unsupported : Status::vendor_failed;
  if (code == CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED ||
      code == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED)
    status = Status::out_of_memory;
  return sdk::fail(status,
                   fmt::format("cuDNN could not {}: {}{}{}", action, cudnnGetErrorString(code),
                               why[0] != '\0' ? ": " : "", why.data()),
                   code);
}

std::string Cudnn::name() const {
  return fmt::format("cuDNN {}.{}.{}", property(*this, MAJOR_VERSION),
                     property(*this, MINOR_VERSION), property(*this, PATCH_LEVEL));
}

const Result<Cudnn>& open_cudnn() { return sdk::once<load_cudnn>(); }

}  // namespace kernport::cuda::dnn
