// Tests the runtime in a process of its own, on POSIX systems.
#pragma once

#include <dlfcn.h>

#include <kernport/sdk/process.hpp>

#include "runtime/fixtures.hpp"

namespace kernport::test {

// A copy of libkernport in an awkwardly named place, with no plugins but those a test puts there.
class Installed : public testing::Test {
 protected:
  Installed() {
    fs::create_directories(plugins);
    fs::copy_file(library(), root / "libkernport.so.1");
  }

  static fs::path library() {
    Dl_info info{};
    dladdr(kernport_version(), &info);
    return info.dli_fname;
  }

  // The name decides how the copy behaves: see mock/plugin.cpp.
  static fs::path put_mock(const fs::path& directory, const std::string& name) {
    fs::create_directories(directory);
    fs::path path = directory / ("kernport-" + name + ".so");
    fs::copy_file(mock_file(), path);
    return path;
  }

  // Runs a command of probe.cpp in `root`. Each setting is NAME=VALUE.
  sdk::Exit probe(const std::string& command, const std::vector<std::string>& settings = {}) const {
    std::vector<std::string> words = {"/usr/bin/env",
                                      "--chdir=" + root.string(),
                                      "LD_LIBRARY_PATH=.",
                                      "KERNPORT_PLUGIN_PATH=",
                                      "KERNPORT_BACKEND=",
                                      "KERNPORT_DEVICE=",
                                      "KERNPORT_LOG=",
                                      "XDG_CACHE_HOME=",
                                      "KERNPORT_CACHE_DIR=" + cache.string(),
                                      "MOCK_FILE=" + (plugins / "kernport-mock.so").string()};
    words.insert(words.end(), settings.begin(), settings.end());
    words.insert(words.end(), {built("runtime_probe"), command});
    return unwrap(sdk::run_process(words));
  }

  std::string output(const std::string& command,
                     const std::vector<std::string>& settings = {}) const {
    return probe(command, settings).output;
  }

  TemporaryDirectory temporary;
  const fs::path root = fs::canonical(temporary.path()) / "it's \"a\" $(path) ρ";
  const fs::path plugins = root / "kernport" / "plugins";
  const fs::path cache = root / "cache";
};

}  // namespace kernport::test
