// Parses and prints numbers and shapes.
#include "values.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>

#include "console.hpp"
#include "platform/system.hpp"
#include "platform/trimmed.hpp"
#include "support/text.hpp"

namespace kernport::command {
namespace {

using platform::trimmed;

constexpr auto npos = std::string_view::npos;

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (auto at = text.find(old); at != npos; at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
  return text;
}

// The spelling of a number that std::from_chars knows.
std::string plain(std::string_view number) {
  constexpr std::pair<std::string_view, std::string_view> respellings[] = {
      {"_", ""},       {"\u2212", "-"}, {"\u2013", "-"},
      {"\u00A0", " "}, {"\u2009", " "}, {"\u202F", " "}};
  std::string text = lower_case(std::string(number));
  for (const auto& [typed, meant] : respellings) text = replaced(text, typed, meant);
  text = trimmed(text);
  if (text.starts_with('+')) text.erase(0, 1);
  return text;
}

// Whether it has a mark as in 1,000, 1.000 or 1 000. The second is a thousand to many, and not 1.
bool marks_thousands(std::string_view text) {
  const auto digits_from = [&](std::size_t at) {
    return std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
  };
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  const std::size_t mark = first + digits_from(first);
  return mark > first && mark - first <= 3 && text[first] != '0' && mark < text.size() &&
         std::string_view(",.' ").find(text[mark]) != npos && digits_from(mark + 1) == 3 &&
         text.find('e') == npos;
}

// For a message about a whole number.
std::string advice_on(std::string_view text) {
  return marks_thousands(plain(text)) ? "; write nothing between thousands, or '_'" : "";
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
  if (marks_thousands(text)) return std::nullopt;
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
  for (const std::string_view pair : {"()", "[]"})
    if (list.starts_with(pair[0]) && list.ends_with(pair[1]))
      list = list.substr(1, list.size() - 2);
  if (list.ends_with(',')) list.pop_back();
  for (const char* const sign : {"×", "*"}) list = replaced(list, sign, "x");
  // Neither 1,024x64 nor 1,024 begins with an extent of 1.
  if ((list.find(',') != npos && list.find('x') != npos) ||
      (marks_thousands(list) && list.find(",0") != npos))
    return refuse("--shape {}: a comma separates extents, and cannot mark thousands", text);
  list = replaced(list, "x", ",");

  Shape shape;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    const std::string part = trimmed(list.substr(start, end - start));
    const auto extent = read_whole<std::int64_t>(part);
    if (!extent && read_all<double>(part) >= 0x1p63)
      return refuse("--shape {}: the extent {} is too large", text, part);
    if (!extent)
      return refuse("--shape takes whole numbers, such as 64x64, not '{}'{}", text,
                    advice_on(part));
    if (*extent < 1) return refuse("--shape {}: every extent must be at least 1", text);
    shape.push_back(*extent);
    start = end + 1;
  }
  return shape;
}

Result<std::uint64_t> parse_steps(const std::string& text) {
  if (const auto steps = read_whole<std::int64_t>(plain(text)); steps >= 0) return *steps;
  return refuse("--steps takes a whole number from 0 to 2^63 - 1, such as 500 or 1e6, not '{}'{}",
                text, advice_on(text));
}

Result<std::uint64_t> parse_interval(const std::string& text, std::string_view flag) {
  if (const auto steps = read_whole<std::int64_t>(plain(text)); steps >= 1) return *steps;
  return refuse("{} takes a whole number of steps, 1 or more, not '{}'{}", flag, text,
                advice_on(text));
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
  const std::string word = plain(flags.fuse.value_or("auto"));
  if (word == "auto") return flags.text;
  if (const auto steps = word == "off" ? 1 : read_whole<int>(word); steps >= 1 && steps <= most)
    return fmt::format("{},fuse={}", flags.text, *steps);
  return refuse("--fuse takes auto, off or a whole number from 1 to {}, not '{}'", most,
                *flags.fuse);
}

std::string with_home(std::string path) {
  if (const std::string home = platform::environment("HOME");
      !home.empty() && path.starts_with("~/"))
    path.replace(0, 1, home);
  return path;
}

Result<Assignment> parse_assignment(std::string_view text, std::string_view flag,
                                    std::string_view example) {
  const std::size_t equals = text.find('=');
  const std::string name = trimmed(text.substr(0, equals));
  const std::string value = equals == npos ? "" : trimmed(text.substr(equals + 1));
  if (name.empty() || value.empty())
    return refuse("{} takes a name and a value, such as {}, not '{}'", flag, example, text);
  return Assignment{name, with_home(value)};
}

Result<kernport_scalar> parse_setting(const Assignment& setting, kernport_type type) {
  if (const auto scalar = read_scalar(plain(setting.value), type)) return *scalar;
  if (type == KERNPORT_BOOL)
    return refuse("--set {}: '{}' is not true or false", setting.name, setting.value);
  if (is_real(type))
    return refuse("--set {}: '{}' is not a number that {} can hold", setting.name, setting.value,
                  kernport_type_name(type));
  return refuse("--set {}: '{}' is not a whole number that {} can hold{}", setting.name,
                setting.value, kernport_type_name(type), advice_on(setting.value));
}

}  // namespace kernport::command
