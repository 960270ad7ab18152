// Each thread's last error, and the messages for arguments that break the C ABI's rules.
#include "support/abi.hpp"

#include <exception>
#include <new>

#include "platform/per_thread.hpp"
#include "support/fail.hpp"

namespace kernport {
namespace {

struct LastError {
  Error error;
  kernport_error view = {sizeof view, KERNPORT_OK, 0, "", ""};
};

// Needs no memory.
kernport_status report_literal(kernport_status status, const char* message) {
  platform::per_thread<LastError>().view = {sizeof(kernport_error), status, 0, message, ""};
  return status;
}

}  // namespace

kernport_status report(Error error) noexcept {
  auto& [kept, view] = platform::per_thread<LastError>();
  kept = std::move(error);
  view = {sizeof view, static_cast<kernport_status>(kept.status), kept.vendor_code,
          kept.message.c_str(), kept.log.c_str()};
  return view.status;
}

kernport_status report_exception() noexcept {
  try {
    try {
      throw;
    } catch (const std::bad_alloc&) {
      return report_literal(KERNPORT_OUT_OF_MEMORY, "the host is out of memory");
    } catch (const std::exception& exception) {
      return report({Status::internal, fmt::format("internal error: {}", exception.what())});
    }
  } catch (...) {
    return report_literal(KERNPORT_INTERNAL, "internal error: an unknown exception");
  }
}

const kernport_error& reported() noexcept { return platform::per_thread<LastError>().view; }

Failure detail::refuse_null(std::string_view names, std::initializer_list<bool> given) {
  constexpr std::string_view separator = ", ";
  for (const bool is_given : given) {
    if (!is_given) break;
    names.remove_prefix(names.find(separator) + separator.size());
  }
  return refuse("the argument '{}' is NULL", names.substr(0, names.find(separator)));
}

Result<> detail::check_zero_from(std::size_t known, const void* theirs, std::size_t size) {
  for (std::size_t at = known; at < size; ++at)
    if (static_cast<const std::byte*>(theirs)[at] != std::byte{0})
      return fail(Status::unsupported,
                  "byte {} of a struct is not zero, and this kernport knows only its first {}: "
                  "zero the struct before filling it, or use a newer kernport",
                  at, known);
  return {};
}

Failure detail::refuse_struct_size(std::uint32_t size) {
  return refuse("a struct's struct_size is {}: set it to the sizeof of the struct", size);
}

}  // namespace kernport
