// The edge of a library's C ABI, by core's rules and through its public API alone.
#pragma once

#include <fmt/core.h>
#include <kernport/runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <exception>
#include <kernport/result.hpp>
#include <new>

namespace kernport::libs {

// The caller's mistake.
template <class... Args>
[[nodiscard]] Failure refuse(fmt::format_string<Args...> message, Args&&... args) {
  return Failure(Error{Status::bad_input, fmt::format(message, std::forward<Args>(args)...)});
}

[[nodiscard]] inline Result<> require(const void* pointer, const char* name) {
  if (pointer == nullptr) return refuse("the argument '{}' is NULL", name);
  return {};
}

// Runs a function that returns Result<>, and makes its error or exception the thread's last error.
template <class Body>
[[nodiscard]] kernport_status guard(Body&& body) noexcept {
  kernport_error error = {sizeof error, KERNPORT_INTERNAL};
  try {
    const Result<> result = body();
    if (result) return KERNPORT_OK;
    const Error& failed = result.error();
    error = {sizeof error, static_cast<kernport_status>(failed.status), failed.vendor_code,
             failed.message.c_str(), failed.log.c_str()};
    return kernport_set_last_error(&error);
  } catch (const std::bad_alloc&) {
    error.status = KERNPORT_OUT_OF_MEMORY;
    error.message = "the host is out of memory";
    return kernport_set_last_error(&error);
  } catch (const std::exception& exception) {
    error.message = exception.what();
    return kernport_set_last_error(&error);
  }
}

[[nodiscard]] inline Result<> check_struct_size(std::uint32_t size) {
  if (size >= sizeof size) return {};
  return refuse("a struct's struct_size is {}: set it to the sizeof of the struct", size);
}

// A copy of the caller's struct, which may be older or newer than ours. Its bytes from `known` on
// must be zero.
template <class Struct>
[[nodiscard]] Result<Struct> read_struct(const Struct* theirs, std::size_t known = sizeof(Struct)) {
  const std::size_t size = theirs->struct_size;
  KERNPORT_TRY(check_struct_size(theirs->struct_size));
  for (std::size_t at = known; at < size; ++at)
    if (reinterpret_cast<const std::byte*>(theirs)[at] != std::byte{0})
      return Failure(Error{Status::unsupported,
                           fmt::format("byte {} of a struct is not zero, and this kernport knows "
                                       "only its first {}: zero the struct before filling it, or "
                                       "use a newer kernport",
                                       at, known)});
  Struct ours{};
  std::memcpy(&ours, theirs, std::min(size, sizeof ours));
  return ours;
}

// Sets the members that both sides know, apart from `struct_size`.
template <class Struct>
[[nodiscard]] Result<> fill_struct(Struct* theirs, Struct ours) {
  KERNPORT_TRY(check_struct_size(theirs->struct_size));
  ours.struct_size = theirs->struct_size;
  std::memcpy(theirs, &ours, std::min<std::size_t>(ours.struct_size, sizeof ours));
  return {};
}

}  // namespace kernport::libs
