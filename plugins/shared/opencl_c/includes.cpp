#include "includes.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <kernport/sdk/files.hpp>
#include <map>
#include <utility>

#include "shared/line_marker.hpp"
#include "stdint.hpp"

namespace kernport::opencl_c {
namespace {

// Takes `prefix`, and the blanks before it, off `text` if it is there.
bool skip(std::string_view& text, std::string_view prefix) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Takes the text up to `end`, and that too, off `text`.
std::string_view take_until(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Follows a file line by line, to know where a directive can begin.
class Context {
 public:
  [[nodiscard]] bool allows_directive() const { return !in_comment_ && !continued_; }

  void pass(std::string_view line) {
    continued_ = line.ends_with('\\') || line.ends_with("\\\r");
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
      const std::string_view pair = line.substr(at, 2);
      if (quote != 0) {
        if (line[at] == quote) quote = 0;
        if (line[at] == '\\') ++at;
      } else if (pair == (in_comment_ ? "*/" : "/*")) {
        in_comment_ = !in_comment_;
        ++at;
      } else if (!in_comment_) {
        if (pair == "//") return;
        if (line[at] == '"' || line[at] == '\'') quote = line[at];
      }
    }
  }

 private:
  bool in_comment_ = false;
  bool continued_ = false;
};

class Paster {
 public:
  explicit Paster(const std::vector<sdk::Header>& headers) {
    for (const sdk::Header& header : headers)
      headers_[normal(sdk::path_from(header.name))] = {header.text};
  }

  [[nodiscard]] bool overflowed() const { return pasted_bytes_ > most_bytes; }

  std::string expand(const std::string& name, std::string_view text, bool* out_once = nullptr) {
    std::string result;
    Context context;
    bool has_pasted = false;
    bool renumber = true;
    for (std::size_t number = 1; !text.empty(); ++number) {
      std::string_view line = take_until(text, '\n');
      std::string_view rest = line;
      const bool is_directive = context.allows_directive() && skip(rest, "#");
      if (is_directive && skip(rest, "include")) {
        if (Headers::value_type* header = named_by(rest, sdk::path_from(name))) {
          result += paste(*header);
          has_pasted = renumber = true;
          line = rest;
        }
      } else if (is_directive && out_once && skip(rest, "pragma") && skip(rest, "once")) {
        *out_once = true;
        line = rest;
      }
      if (context.allows_directive() && std::exchange(renumber, false)) {
        result += shared::line_marker(number, name);
      }
      result.append(line).push_back('\n');
      context.pass(line);
      // This may end a branch that is not taken, in which our own #line has no effect.
      if (is_directive && has_pasted) renumber = true;
    }
    return result;
  }

 private:
  static constexpr std::size_t most_bytes = 64 << 20;

  struct Header {
    std::string_view text;
    bool being_pasted = false;
  };
  using Headers = std::map<std::string, Header>;

  static std::string normal(const std::filesystem::path& name) {
    const std::u8string text = name.lexically_normal().generic_u8string();
    return {text.begin(), text.end()};
  }

  // Takes "name" or <name> off `rest`. The first form is looked for beside the includer first.
  Headers::value_type* named_by(std::string_view& rest, const std::filesystem::path& includer) {
    const bool quoted = skip(rest, "\"");
    if (!quoted && !skip(rest, "<")) return nullptr;
    const std::filesystem::path name = sdk::path_from(take_until(rest, quoted ? '"' : '>'));
    auto found = quoted ? headers_.find(normal(includer.parent_path() / name)) : headers_.end();
    if (found == headers_.end()) found = headers_.find(normal(name));
    return found != headers_.end() ? &*found : nullptr;
  }

  std::string paste(Headers::value_type& entry) {
    auto& [name, header] = entry;
    // Within itself, a header's guard would leave nothing of it.
    if (header.being_pasted || overflowed()) return {};
    pasted_bytes_ += header.text.size();
    bool once = false;
    header.being_pasted = true;
    std::string text = expand(name, header.text, &once);
    header.being_pasted = false;
    if (!once) return text;
    return fmt::format("#ifndef KERNPORT_ONCE_{0}\n#define KERNPORT_ONCE_{0}\n{1}#endif\n",
                       std::distance(headers_.begin(), headers_.find(name)), text);
  }

  Headers headers_{{"stdint.h", {stdint_header}}};
  std::size_t pasted_bytes_ = 0;
};

}  // namespace

Result<std::string> paste_headers(const sdk::Source& source) {
  Paster paster(source.headers);
  std::string text = paster.expand(source.name, source.text);
  if (!paster.overflowed()) return text;
  return sdk::fail(Status::bad_input,
                   fmt::format("{} includes more than 64 MiB of headers", source.name));
}

}  // namespace kernport::opencl_c
