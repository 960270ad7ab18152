// Finds kernels and shared variables by the look of their declarations.
#include <fmt/core.h>

#include <regex>

#include "steps.hpp"

namespace kernport::test::hip {
namespace {

constexpr const char* most_items_of_any = "1024";

// The preprocessor puts line markers even within a declaration.
const std::string gap = R"((?:\s|#[^\n]*\n)*)";

std::string describe_kernel(const std::string& name, const std::string& function,
                            const std::string& most_items) {
  return fmt::format("extern \"C\" const kp_kernel kp_kernel_{} = kp_entry<&{}>::describe({});\n",
                     name, function, most_items);
}

// Calls `visit` with each match of `pattern` that begins at `word`.
void for_each_match(std::string_view text, std::string_view word, const std::regex& pattern,
                    const auto& visit) {
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (std::cmatch match; std::regex_search(text.begin() + at, text.end(), match, pattern,
                                             std::regex_constants::match_continuous)) {
      visit(match);
    }
  }
}

// A variable becomes a reference into the group's memory.
std::string place_shared_variables(std::string_view text) {
  static const std::regex pattern(R"(__shared__ ([^;\[]*[ *])(\w+)((?:\[[^;]*\])?);)");
  std::string result;
  const char* rest = text.begin();
  unsigned count = 0;
  for_each_match(text, "__shared__", pattern, [&](const std::cmatch& match) {
    result.append(rest, match[0].first);
    rest = match[0].second;
    const std::string type = match.str(1) + match.str(3);
    const bool is_dynamic = result.ends_with("extern ");
    if (is_dynamic) result.erase(result.rfind("extern "));
    const std::string address = is_dynamic
                                    ? "kp_here->dynamic_shared"
                                    : fmt::format("kp_here->shared({}, sizeof({}))", count++, type);
    result += fmt::format("auto& {} = *(__typeof__({})*){};", match.str(2), type, address);
  });
  return result.append(rest, text.end());
}

}  // namespace

Unit rewrite(std::string_view preprocessed, const std::string& architecture,
             std::span<const std::string> expressions) {
  static const std::regex kernel(R"(extern "C" __global__ void)" + gap +
                                 R"((?:__launch_bounds__\((\d+)(?:[^()]|\([^()]*\))*\))?)" + gap +
                                 R"((\w+)\()");
  Unit unit{"#define __global__\n#define __launch_bounds__(...)\n" +
            place_shared_variables(preprocessed)};
  unit.text += fmt::format("\nextern \"C\" const char kp_architecture[] = \"{}\";\n", architecture);
  for_each_match(preprocessed, "extern \"C\" __global__", kernel, [&](const std::cmatch& match) {
    unit.kernels.push_back(match[2]);
    unit.text +=
        describe_kernel(match[2], match[2], match[1].matched ? match.str(1) : most_items_of_any);
  });
  for (std::size_t at = 0; at < expressions.size(); ++at) {
    unit.kernels.push_back(instance_name(at));
    unit.text += describe_kernel(unit.kernels.back(), expressions[at], most_items_of_any);
  }
  return unit;
}

}  // namespace kernport::test::hip
