// Two copies of Clang on one shared LLVM register the same options with it, and it ends the
// process. Debian 12 builds AMD's code object manager with a copy of its own and PoCL with the
// shared one, so the plugin that comes second must decline. Only Linux has the files that tell.
#pragma once

#include <fstream>
#include <kernport/sdk/process.hpp>
#include <sstream>

namespace kernport::llvm_clash {

inline constexpr std::string_view code_object_manager = "/libamd_comgr.so";
inline constexpr std::string_view shared_clang = "/libclang-cpp.so";

// The path of the first library that a listing names with `part`, or nothing.
[[nodiscard]] inline std::string path_in(std::istream&& listing, std::string_view part) {
  for (std::string line; std::getline(listing, line);) {
    if (line.find(part) == std::string::npos) continue;
    line.erase(0, line.find('/'));
    return line.substr(0, line.rfind(" ("));
  }
  return {};
}

// The same for the libraries of this process.
[[nodiscard]] inline std::string loaded(std::string_view part) {
  return path_in(std::ifstream("/proc/self/maps"), part);
}

// What loading `library` would bring in. The loader lists that in a child, and runs none of it.
[[nodiscard]] inline std::string needs_of(const std::string& library) {
  const auto listed = sdk::run_process(
      {"/usr/bin/env", "LD_TRACE_LOADED_OBJECTS=1", "LD_PRELOAD=" + library, "/usr/bin/env"});
  return listed ? listed->output : "";
}

// Whether `manager` has its own Clang, on the LLVM that `other` uses with the shared one.
[[nodiscard]] inline bool between(const std::string& manager, const std::string& other) {
  const auto llvm_of = [](const std::string& library, bool with_shared_clang) {
    const std::string needs = needs_of(library);
    const bool suits = (needs.find(shared_clang) != std::string::npos) == with_shared_clang;
    return suits ? path_in(std::istringstream(needs), "/libLLVM") : "";
  };
  const std::string llvm = llvm_of(manager, false);
  std::error_code ignored;
  return !llvm.empty() && std::filesystem::equivalent(llvm, llvm_of(other, true), ignored);
}

}  // namespace kernport::llvm_clash
