#include "installed.hpp"

#include <fmt/core.h>

#include <kernport/sdk/files.hpp>

#include "shared/llvm_clash.hpp"

namespace kernport::opencl {
namespace {

// By the rules of both loaders, ocl-icd and Khronos's.
std::vector<std::string> installed_drivers() {
  namespace fs = std::filesystem;
  std::vector<std::string> libraries;
  std::istringstream named(sdk::environment("OCL_ICD_FILENAMES"));
  for (std::string library; std::getline(named, library, ':');) libraries.push_back(library);

  const auto add_from = [&](const fs::path& file) {
    if (std::string library;
        file.extension() == ".icd" && std::getline(std::ifstream(file), library))
      libraries.push_back(library);
  };
  fs::path vendors = sdk::path_from(sdk::environment("OPENCL_VENDOR_PATH"));
  if (vendors.empty()) vendors = "/etc/OpenCL/vendors";
  const fs::path chosen = sdk::path_from(sdk::environment("OCL_ICD_VENDORS"));
  std::error_code error;
  if (chosen.empty() || fs::is_directory(chosen, error)) {
    for (const auto& entry : fs::directory_iterator(chosen.empty() ? vendors : chosen, error))
      add_from(entry.path());
  } else if (chosen.extension() == ".icd") {
    add_from(fs::exists(vendors / chosen, error) ? vendors / chosen : chosen);
  } else {
    libraries.push_back(sdk::text_of(chosen));
  }
  return libraries;
}

}  // namespace

Result<> check_installed_drivers() {
  const std::string manager = llvm_clash::loaded(llvm_clash::code_object_manager);
  if (manager.empty()) return {};
  for (const std::string& driver : installed_drivers()) {
    if (!llvm_clash::between(manager, driver)) continue;
    return sdk::fail(
        Status::not_found,
        fmt::format("the OpenCL driver {} cannot share LLVM with {}, which is loaded: "
                    "set KERNPORT_BACKEND=opencl, or point OCL_ICD_VENDORS at other drivers",
                    driver, manager));
  }
  return {};
}

}  // namespace kernport::opencl
