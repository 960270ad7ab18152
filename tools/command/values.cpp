// Parses and prints numbers and shapes.
#include "values.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>

#include "console.hpp"

namespace kernport::command {
namespace {

constexpr auto npos = std::string_view::npos;

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (auto at = text.find(old); at != npos; at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
  return text;
}

std::string trimmed(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  return std::string(text.substr(std::min(text.find_first_not_of(' '), text.size())));
}

// The spelling of a number that std::from_chars knows.
std::string plain(std::string_view number) {
  std::string text = replaced(replaced(trimmed(number), "_", ""), "−", "-");
  if (text.starts_with('+')) text.erase(0, 1);
  for (char& letter : text)
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  return text;
}

// Empty unless all of the text is one number that T can hold.
template <class T>
std::optional<T> read_all(std::string_view text, auto... base) {
  T value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base...);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

// Moves the point by hand, since a double would lose digits of 9007199254740993 or 1.234567891e18.
template <std::integral T>
std::optional<T> read_whole(const std::string& text) {
  const std::string sign = text.starts_with('-') ? "-" : "";
  const std::string size = text.substr(sign.size());
  if (size.starts_with("0x")) return read_all<T>(sign + size.substr(2), 16);

  const std::size_t e = size.find('e');
  const auto exponent = e == npos ? 0 : read_all<std::int16_t>(plain(size.substr(e + 1)));
  std::string digits = size.substr(0, e);
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (!exponent || digits.empty() || digits.find_first_not_of("0123456789") != npos)
    return std::nullopt;

  const std::size_t whole_digits = std::max(0, static_cast<int>(point) + *exponent);
  if (digits.find_first_not_of('0', whole_digits) != npos) return std::nullopt;
  digits.resize(whole_digits, '0');
  return read_all<T>(sign + "0" + digits);
}

template <std::floating_point T>
std::optional<T> read_real(const std::string& text) {
  if (const auto real = read_all<T>(text)) return real;
  if (const auto hexadecimal = read_whole<std::int64_t>(text)) return static_cast<T>(*hexadecimal);
  return std::nullopt;
}

bool is_real(kernport_type type) { return type <= KERNPORT_F64; }

// Whether an integer suits the type is for the library to say.
std::optional<kernport_scalar> read_scalar(const std::string& text, kernport_type type) {
  if (type == KERNPORT_F32) {
    if (const auto real = read_real<float>(text)) return {{KERNPORT_F32, {.real = *real}}};
  } else if (is_real(type)) {
    if (const auto real = read_real<double>(text)) return {{KERNPORT_F64, {.real = *real}}};
  } else if (text == "true" || text == "false") {
    return {{KERNPORT_BOOL, {.natural = text == "true" ? 1U : 0U}}};
  } else if (const auto integer = read_whole<std::int64_t>(text)) {
    return {{KERNPORT_I64, {.integer = *integer}}};
  } else if (const auto natural = read_whole<std::uint64_t>(text)) {
    return {{KERNPORT_U64, {.natural = *natural}}};
  }
  return std::nullopt;
}

}  // namespace

Result<Shape> parse_shape(const std::string& text) {
  std::string list = plain(text);
  if (list.starts_with('(') && list.ends_with(')')) list = list.substr(1, list.size() - 2);
  if (list.ends_with(',')) list.pop_back();
  for (const char* const separator : {"x", "×", "*"}) list = replaced(list, separator, ",");

  Shape shape;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    const std::string part = trimmed(list.substr(start, end - start));
    const auto extent = read_whole<std::int64_t>(part);
    if (!extent && read_all<double>(part) >= 0x1p63)
      return refuse("--shape {}: the extent {} is too large", text, part);
    if (!extent) return refuse("--shape takes whole numbers, such as 64x64, not '{}'", text);
    if (*extent < 1) return refuse("--shape {}: every extent must be at least 1", text);
    shape.push_back(*extent);
    start = end + 1;
  }
  return shape;
}

Result<std::uint64_t> parse_steps(const std::string& text) {
  if (const auto steps = read_whole<std::int64_t>(plain(text)); steps >= 0) return *steps;
  return refuse("--steps takes a whole number from 0 to 2^63 - 1, such as 500 or 1e6, not '{}'",
                text);
}

Result<std::uint64_t> parse_interval(const std::string& text, std::string_view flag) {
  if (const auto steps = read_whole<std::int64_t>(plain(text)); steps >= 1) return *steps;
  return refuse("{} takes a whole number of steps, 1 or more, not '{}'", flag, text);
}

Result<double> parse_budget(const std::string& text) {
  std::string number = plain(text);
  if (number == "true") return 0;
  if (number.ends_with('s')) number.pop_back();
  if (const auto seconds = read_all<double>(number); seconds > 0) return *seconds;
  return refuse("--tune takes its budget in seconds, such as --tune=20, not '{}'", text);
}

Result<std::string> parse_schedule(const ScheduleFlags& flags) {
  constexpr int most = 64;
  if (!flags.fuse || plain(*flags.fuse) == "auto") return flags.text;
  if (const auto steps = read_whole<int>(plain(*flags.fuse)); steps >= 1 && steps <= most)
    return fmt::format("{},fuse={}", flags.text, *steps);
  return refuse("--fuse takes auto or a whole number from 1 to {}, not '{}'", most, *flags.fuse);
}

Result<Assignment> parse_assignment(std::string_view text, std::string_view flag,
                                    std::string_view example) {
  const std::size_t equals = text.find('=');
  if (equals == npos || equals == 0 || equals + 1 == text.size())
    return refuse("{} takes a name and a value, such as {}, not '{}'", flag, example, text);
  return Assignment{trimmed(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

Result<kernport_scalar> parse_setting(const Assignment& setting, kernport_type type) {
  if (const auto scalar = read_scalar(plain(setting.value), type)) return *scalar;
  return refuse("--set {}: '{}' is not a {}number that {} can hold", setting.name, setting.value,
                is_real(type) ? "" : "whole ", kernport_type_name(type));
}

}  // namespace kernport::command
