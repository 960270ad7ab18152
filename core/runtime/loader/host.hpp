// Core's side of a call into a plugin: its errors, the bytes that it writes, the handles it gives.
#pragma once

#include <kernport/plugin.h>

#include <kernport/result.hpp>
#include <memory>
#include <string>

namespace kernport::runtime {

// The table that every plugin is given.
const kernport_host& host();

// The error behind a status that a plugin has just returned on this thread.
[[nodiscard]] Error take_plugin_error(kernport_status status);

[[nodiscard]] inline Result<> from_plugin(kernport_status status) {
  if (status != KERNPORT_OK) return Failure(take_plugin_error(status));
  return {};
}

// A plugin's handle, with the function of its table that destroys it.
template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Gathers what a plugin writes.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;

  const kernport_sink* get() const { return &sink_; }
  [[nodiscard]] Result<std::string> take();

 private:
  static void append(void* context, const void* bytes, std::uint64_t size) noexcept;

  kernport_sink sink_ = {this, append};
  std::string bytes_;
  bool whole_ = true;
};

}  // namespace kernport::runtime
