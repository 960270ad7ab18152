// A plugin's compiler for one target, behind the cache.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "runtime/build.hpp"
#include "runtime/loader/backend.hpp"
#include "runtime/loader/host.hpp"

namespace kernport::runtime {

class Compiler {
 public:
  // For `device`, or if that is null for `architecture`, which may be null too.
  [[nodiscard]] static Result<std::shared_ptr<Compiler>> open(Backend& backend,
                                                              kernport_plugin_device* device,
                                                              const char* architecture);

  Compiler(const Backend& backend, const kernport_plugin& plugin, kernport_plugin_device* device,
           Owned<kernport_plugin_compiler> native, const kernport_compiler_info& info)
      : backend_(backend),
        plugin_(plugin),
        device_(device),
        native_(std::move(native)),
        info_(info) {}

  const kernport_compiler_info& info() const { return info_; }

  // Hands `use` the binary, from the cache or else compiled. Threads build side by side.
  [[nodiscard]] Result<> build(const Build& build,
                               const std::function<Result<>(const std::string&)>& use);

 private:
  // All that decides a binary apart from its build. The plugin is asked once.
  Result<std::string> identity();
  Result<std::string> compile(const Build& build) const;
  Result<> call_plugin(const Build& build, const Sink& binary, const Sink& output) const;

  const Backend& backend_;
  const kernport_plugin& plugin_;
  kernport_plugin_device* const device_;
  const Owned<kernport_plugin_compiler> native_;
  const kernport_compiler_info info_;
  std::mutex identity_mutex_;
  std::optional<std::string> identity_;
};

}  // namespace kernport::runtime
