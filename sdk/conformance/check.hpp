// What a check is, and how it ends early: by a Verdict, which is thrown as far as the suite's loop.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <kernport/result.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace kernport::conformance {

class Bench;

struct Check {
  const char* name;
  void (*run)(Bench& bench);
  const char* capability = nullptr;  // without which it is skipped
};

using Checks = std::vector<Check>;

// One file in checks/ each.
Checks device_checks();
Checks memory_checks();
Checks queue_checks();
Checks module_checks();
Checks launch_checks();
Checks graph_checks();
Checks image_checks();
Checks interop_checks();
Checks arithmetic_checks();
Checks subgroup_checks();
Checks stencil_checks();

enum class Outcome { passed, failed, skipped };

struct Verdict {
  Outcome outcome = Outcome::passed;
  std::string reason = {};
};

template <class... Args>
[[noreturn]] void skip(fmt::format_string<Args...> reason, Args&&... args) {
  throw Verdict{Outcome::skipped, fmt::format(reason, std::forward<Args>(args)...)};
}

template <class... Args>
void expect(bool holds, fmt::format_string<Args...> otherwise, Args&&... args) {
  if (!holds) throw Verdict{Outcome::failed, fmt::format(otherwise, std::forward<Args>(args)...)};
}

// The value of a call that has to succeed.
template <class T>
T must(Result<T> result) {
  if (!result) {
    const Error& error = result.error();
    expect(false, "{}{}{}", error.message, error.log.empty() ? "" : "\n", error.log);
  }
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// The error of a call that has to fail with this status.
template <class T>
Error refused(const Result<T>& result, Status status, std::string_view what) {
  expect(!result, "{} was accepted", what);
  const Error& error = result.error();
  expect(error.status == status, "{} gave status {}, not {}: {}", what,
         static_cast<int>(error.status), static_cast<int>(status), error.message);
  return error;
}

template <class T>
void expect_all(const std::vector<T>& found, const std::vector<T>& wanted, std::string_view what,
                const auto& agree) {
  expect(found.size() == wanted.size(), "{}: {} values, not {}", what, found.size(), wanted.size());
  for (std::size_t at = 0; at < found.size(); ++at)
    expect(agree(found[at], wanted[at]), "{}: value {} of {} is {}, not {}", what, at, found.size(),
           found[at], wanted[at]);
}

// Floats must have the same bits, but all NaNs count as equal.
template <class T>
void expect_same(const std::vector<T>& found, const std::vector<T>& wanted, std::string_view what) {
  expect_all(found, wanted, what, [](T a, T b) {
    if constexpr (std::is_floating_point_v<T>)
      return std::isnan(b) ? std::isnan(a) : a == b && std::signbit(a) == std::signbit(b);
    else
      return a == b;
  });
}

inline void expect_near(const std::vector<float>& found, const std::vector<float>& wanted,
                        float tolerance, std::string_view what) {
  expect_all(found, wanted, what, [&](float a, float b) { return std::abs(a - b) <= tolerance; });
}

}  // namespace kernport::conformance
