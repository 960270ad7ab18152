// Errors as values. This header links nothing, so plugins use it too.
#pragma once

#include <kernport/base.h>

#include <cstdint>
#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace kernport {

enum class Status : kernport_status {
  bad_input = KERNPORT_BAD_INPUT,
  not_found = KERNPORT_NOT_FOUND,
  unsupported = KERNPORT_UNSUPPORTED,
  out_of_memory = KERNPORT_OUT_OF_MEMORY,
  compile_failed = KERNPORT_COMPILE_FAILED,
  device_lost = KERNPORT_DEVICE_LOST,
  io_failed = KERNPORT_IO_FAILED,
  vendor_failed = KERNPORT_VENDOR_FAILED,
  cancelled = KERNPORT_CANCELLED,
  internal = KERNPORT_INTERNAL,
  not_a_number = KERNPORT_NOT_A_NUMBER,
};

struct Error {
  Status status = Status::internal;
  std::string message;           // the cause and, where there is one, the remedy
  std::int64_t vendor_code = 0;  // the driver's own code
  std::string log = {};          // the compiler's output
};

template <class T = void>
using Result = tl::expected<T, Error>;

// What a function returns to fail, whatever its Result holds.
using Failure = tl::unexpected<Error>;

}  // namespace kernport

// Returns the error of a Result from the enclosing function.
#define KERNPORT_TRY(...)                                            \
  do {                                                               \
    if (auto kernport_tried = (__VA_ARGS__); !kernport_tried)        \
      return ::kernport::Failure(std::move(kernport_tried.error())); \
  } while (false)

// Declares `name` as the value of a Result, or returns its error.
#define KERNPORT_LET(name, ...)                                                                 \
  auto kernport_let_##name = (__VA_ARGS__);                                                     \
  if (!kernport_let_##name) return ::kernport::Failure(std::move(kernport_let_##name.error())); \
  auto& name = *kernport_let_##name
