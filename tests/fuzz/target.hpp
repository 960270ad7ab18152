// What every target has: an entry for libFuzzer, and ways to say what must hold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <kernport/result.hpp>
#include <string_view>

// `function` takes the input as a std::string_view.
#define KERNPORT_FUZZ(function)                                               \
  extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) { \
    function({data, size});                                                   \
    return 0;                                                                 \
  }

namespace kernport::fuzz {

// libFuzzer then prints the stack and saves the input.
inline void require(bool holds, const char* property, const std::string& evidence = {}) {
  if (holds) return;
  std::fprintf(stderr, "It does not hold that %s.\n%s\n", property, evidence.c_str());
  std::abort();
}

inline void require_refusal(const Error& error) {
  require(error.status == Status::bad_input, "a refusal blames the input", error.message);
  require(!error.message.empty(), "a refusal has a message");
}

// For a message that may quote a file, whose bytes a terminal must not obey.
inline void require_printable_refusal(const Error& error) {
  require_refusal(error);
  const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\n') || c == '\x7F'; };
  require(std::ranges::none_of(error.message, is_control), "a message is printable", error.message);
}

}  // namespace kernport::fuzz
