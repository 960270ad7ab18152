#include "console.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <tuple>

#include "platform/system.hpp"
#include "platform/terminal.hpp"
#include "support/fail.hpp"
#include "support/whole_file.hpp"
#include "tools/command/console.hpp"
#include "tools/command/ranks.hpp"

namespace kernport::lbm::console {
namespace {

bool writes_files = true;  // of several ranks, the first does

template <class T>
using Names = std::vector<std::pair<std::string, T>>;

Names<Lattice> names_of(Lattice*) { return {{"d3q19", Lattice::d3q19}, {"d3q27", Lattice::d3q27}}; }
Names<Collision> names_of(Collision*) {
  return {
      {"srt", Collision::srt}, {"trt", Collision::trt}, {"regularised", Collision::regularised}};
}
Names<Storage> names_of(Storage*) {
  return {{"f64", Storage::f64}, {"f32", Storage::f32}, {"f16", Storage::f16}};
}

// How a flag shows in the help, and what takes its text.
struct Reader {
  std::string form;
  std::string initially;
  std::function<Result<>(const std::string&)> read;
};

Reader reader_of(std::string* value) {
  return {"TEXT", *value, [=](const std::string& text) -> Result<> {
            *value = text;
            return {};
          }};
}

template <class T>
Reader reader_of(Within<T> range) {
  return {"N", fmt::format("{}", *range.value), [=](const std::string& text) -> Result<> {
            const char* end = text.data() + text.size();
            const auto parsed = std::from_chars(text.data(), end, *range.value);
            if (parsed.ec == std::errc() && parsed.ptr == end && range.least <= *range.value &&
                *range.value <= range.most)
              return {};
            return refuse("a {}number from {} to {}", std::is_integral_v<T> ? "whole " : "",
                          range.least, range.most);
          }};
}

template <class Choice>
Reader reader_of(Choice* value) {
  Reader reader;
  for (const auto& each : names_of(value)) {
    reader.form += (reader.form.empty() ? "" : "|") + each.first;
    if (each.second == *value) reader.initially = each.first;
  }
  reader.read = [value, form = reader.form](const std::string& text) -> Result<> {
    const Names<Choice> names = names_of(value);
    const auto found = std::ranges::find(names, text, &Names<Choice>::value_type::first);
    if (found == names.end()) return refuse("one of {}", form);
    *value = found->second;
    return {};
  };
  return reader;
}

// False if it has shown the help.
Result<bool> read_flags(std::vector<std::string> arguments, const char* name,
                        const char* description, const std::vector<Flag>& flags) {
  CLI::App app(description, name);
  for (const Flag& flag : flags) {
    const Reader reader = std::visit([](auto value) { return reader_of(value); }, flag.value);
    const auto take = [=](const std::string& text) {
      if (const Result<> taken = reader.read(text); !taken)
        throw CLI::ValidationError(
            fmt::format("{} takes {}, and not '{}'", flag.name, taken.error().message, text));
    };
    const std::string help = reader.initially.empty()
                                 ? flag.help
                                 : fmt::format("{} (default: {})", flag.help, reader.initially);
    app.add_option_function<std::string>(flag.name, take, help)->option_text(reader.form);
  }
  std::reverse(arguments.begin(), arguments.end());  // as CLI11 wants them
  try {
    app.parse(arguments);
    return true;
  } catch (const CLI::CallForHelp&) {
    print_line(app.help());
    return false;
  } catch (const CLI::ParseError& error) {
    return refuse("{}", error.what());
  }
}

int exit_status(Status status) {
  if (status == Status::bad_input) return 2;
  return status == Status::not_found || status == Status::unsupported ? 3 : 1;
}

}  // namespace

int run(int argc, char** argv, const char* name, const char* description,
        const std::vector<Flag>& flags,
        const std::function<Result<>(const SimulationOptions&)>& body) {
  platform::prepare_standard_streams();
  const Result<> result = command::conclude_with_ranks([&]() -> Result<> {
    KERNPORT_LET(team, command::join_ranks());
    writes_files = team == nullptr || team->member == 0;
    KERNPORT_LET(goes_on,
                 read_flags(platform::program_arguments(argc, argv), name, description, flags));
    if (goes_on) KERNPORT_TRY(body({.team = team}));
    return command::print("");
  }());
  if (!result) {
    command::tell_line(fmt::format("{}: {}", name, result.error().message));
    command::tell_line(result.error().log);
  }
  command::leave_ranks();
  return result ? 0 : exit_status(result.error().status);
}

void print_line(std::string_view line) { std::ignore = command::print(fmt::format("{}\n", line)); }

Result<> check_writable(const std::string& path) {
  if (writes_files && !path.empty()) KERNPORT_TRY(WholeFile::create(platform::path_from(path)));
  return {};
}

Result<> write_text(const std::string& path, std::string_view text) {
  if (!writes_files || path.empty()) return {};
  KERNPORT_LET(file, WholeFile::create(platform::path_from(path)));
  KERNPORT_TRY(file.write(text));
  return file.commit();
}

}  // namespace kernport::lbm::console
