// What these programs share: flags, ranks, output and exit statuses, as the kernport command has
// them.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <functional>
#include <kernport/lbm.hpp>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace kernport::lbm::console {

// A number must be finite, and within these.
template <class T>
struct Within {
  T* value;
  T least;
  T most;
};

template <class T>
Within(T*, T, T) -> Within<T>;

// What `value` points to is the default.
struct Flag {
  const char* name;
  std::variant<Within<double>, Within<std::int64_t>, std::string*, Lattice*, Collision*, Storage*>
      value;
  const char* help;
};

// Reads the flags and runs `body`, which creates its flows with the options that it is given.
// Returns the exit status.
int run(int argc, char** argv, const char* name, const char* description,
        const std::vector<Flag>& flags,
        const std::function<Result<>(const SimulationOptions&)>& body);

// To standard output. If that fails, so does `run`.
void print_line(std::string_view line);

template <class... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  print_line(fmt::format(format, std::forward<Args>(args)...));
}

// These do nothing if the path is empty. A file appears whole or not at all.
[[nodiscard]] Result<> check_writable(const std::string& path);
[[nodiscard]] Result<> write_text(const std::string& path, std::string_view text);

}  // namespace kernport::lbm::console
