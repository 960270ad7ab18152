// "global/1": the variables that a library exports.
#include <fmt/core.h>

#include <kernport/sdk/extensions/global.hpp>

#include "extensions.hpp"

namespace kernport::cpu {
namespace {

Result<sdk::Global<Buffer>> find(Module& loaded, const std::string& name) {
  const auto [bytes, writable] = loaded.code.variable(name.c_str());
  if (bytes.empty()) return sdk::no_such_global(name);
  if (!writable) {
    return sdk::fail(
        Status::bad_input,
        fmt::format("the variable '{}' is const, and a buffer must be writable", name));
  }
  return sdk::Global<Buffer>{std::make_unique<Buffer>(Buffer{bytes.data(), nullptr}), bytes.size()};
}

}  // namespace

sdk::Extension global_extension() {
  return sdk::make_global_extension<Module, Kernel, Buffer, find>();
}

}  // namespace kernport::cpu
