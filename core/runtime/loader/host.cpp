// The functions that plugins call back.
#include "runtime/loader/host.hpp"

#include "platform/per_thread.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"

namespace kernport::runtime {
namespace {

// Apart from the thread's last error, since core recovers from some of a plugin's failures.
struct PluginError {
  std::unique_ptr<Error> error;
};

const char* or_empty(const char* text) { return text != nullptr ? text : ""; }

kernport_status keep_error(const kernport_error* theirs) noexcept {
  kernport_status status = KERNPORT_INTERNAL;
  try {
    const kernport_error error = read_known_members(theirs).value_or(kernport_error{});
    if (error.status != KERNPORT_OK) status = error.status;
    platform::per_thread<PluginError>().error =
        std::make_unique<Error>(Error{static_cast<Status>(status), or_empty(error.message),
                                      error.vendor_code, or_empty(error.log)});
  } catch (const std::bad_alloc&) {
    platform::per_thread<PluginError>().error.reset();
  }
  return status;
}

void log_for_plugin(std::int32_t level, const char* message) noexcept {
  static_assert(static_cast<int>(LogLevel::error) == KERNPORT_LOG_ERROR &&
                static_cast<int>(LogLevel::debug) == KERNPORT_LOG_DEBUG);
  log_line(static_cast<LogLevel>(level), or_empty(message));
}

}  // namespace

const kernport_host& host() {
  static constexpr kernport_host table = {sizeof table, KERNPORT_ABI_MAJOR, KERNPORT_ABI_MINOR,
                                          keep_error, log_for_plugin};
  return table;
}

Error take_plugin_error(kernport_status status) {
  const std::unique_ptr<Error> kept = std::move(platform::per_thread<PluginError>().error);
  if (kept && kept->status == static_cast<Status>(status)) return std::move(*kept);
  return {static_cast<Status>(status),
          fmt::format("the plugin failed with status {} and gave no reason", status)};
}

void Sink::append(void* context, const void* bytes, std::uint64_t size) noexcept {
  auto& sink = *static_cast<Sink*>(context);
  try {
    sink.bytes_.append(static_cast<const char*>(bytes), size);
  } catch (const std::exception&) {
    sink.whole_ = false;
  }
}

Result<std::string> Sink::take() {
  if (!whole_) return fail(Status::out_of_memory, "the host has no memory for a plugin's output");
  return std::move(bytes_);
}

}  // namespace kernport::runtime
