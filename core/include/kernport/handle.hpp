// What the C++ API's classes share: owning a C handle, and turning a C status into a Result.
#pragma once

#include <kernport/runtime.h>

#include <kernport/result.hpp>
#include <utility>

namespace kernport {

// Why this thread's last call of the C API failed.
[[nodiscard]] inline Error last_error() {
  const kernport_error& error = *kernport_last_error();
  return {static_cast<Status>(error.status), error.message, error.vendor_code, error.log};
}

// The status of a C function that has just returned, with its error if it failed.
[[nodiscard]] inline Result<> check(kernport_status status) {
  if (status != KERNPORT_OK) return Failure(last_error());
  return {};
}

// One counted reference to a C handle, or none. Copies refer to the same object, so a const
// handle is like a const pointer. Fallible calls on an empty handle are Status::bad_input. The
// rules of base.h hold, so the pointers in what `info()` returns need the object to stay alive.
template <class Derived, class C, void (*Retain)(C*), void (*Release)(C*)>
class Handle {
 public:
  Handle() = default;
  Handle(const Handle& other) noexcept : handle_(other.handle_) { Retain(handle_); }
  Handle(Handle&& other) noexcept : handle_(other.detach()) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() { Release(handle_); }

  // Takes over the caller's reference.
  [[nodiscard]] static Derived adopt(C* handle) noexcept {
    Derived owner;
    static_cast<Handle&>(owner).handle_ = handle;
    return owner;
  }

  // Adds a reference of its own.
  [[nodiscard]] static Derived share(C* handle) noexcept {
    Retain(handle);
    return adopt(handle);
  }

  [[nodiscard]] C* get() const noexcept { return handle_; }
  // Hands the reference to the caller.
  [[nodiscard]] C* detach() noexcept { return std::exchange(handle_, nullptr); }

  explicit operator bool() const noexcept { return handle_ != nullptr; }
  friend bool operator==(const Handle&, const Handle&) = default;

 private:
  C* handle_ = nullptr;
};

namespace detail {

// Calls a C function whose last parameter receives a value.
template <class T, class Function, class... Args>
[[nodiscard]] Result<T> ask(Function function, Args... args) {
  T answer{};
  KERNPORT_TRY(check(function(args..., &answer)));
  return answer;
}

// Calls a C function whose last parameter receives a new handle.
template <class Owner, class Function, class... Args>
[[nodiscard]] Result<Owner> create(Function function, Args... args) {
  KERNPORT_LET(handle, ask<decltype(Owner().get())>(function, args...));
  return Owner::adopt(handle);
}

// Calls a C function whose last parameter is a struct to fill.
template <class Info, class Function, class... Args>
[[nodiscard]] Result<Info> describe(Function function, Args... args) {
  Info info{};
  info.struct_size = sizeof info;
  KERNPORT_TRY(check(function(args..., &info)));
  return info;
}

// The same for a function that fails only on an empty handle, whose struct is all zero.
template <class Info, class Function, class C>
[[nodiscard]] Info info_of(Function function, C* handle) {
  return describe<Info>(function, handle).value_or(Info{});
}

inline std::uint32_t count(const auto& list) { return static_cast<std::uint32_t>(list.size()); }

inline const char* null_if_empty(const std::string& text) {
  return text.empty() ? nullptr : text.c_str();
}

}  // namespace detail
}  // namespace kernport
