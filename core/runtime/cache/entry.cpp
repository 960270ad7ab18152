#include "runtime/cache/entry.hpp"

#include <algorithm>

#include "runtime/cache/key.hpp"
#include "support/text.hpp"

namespace kernport::runtime {
namespace {

constexpr std::string_view entry_format = "kernport kernel/2\n";
constexpr std::size_t label_offset = entry_format.size() + digest_size;

std::string entry_head(std::string_view key, std::string_view rest) {
  return fmt::format("{}{}", entry_format, digest_of({key, rest}));
}

std::string_view after_head(std::string_view entry) {
  return entry.substr(std::min(label_offset, entry.size()));
}

// Leaves the binary in `rest`.
CacheLabel take_label(std::string_view& rest) {
  CacheLabel label;
  for (std::string* part : {&label.backend, &label.architecture, &label.name}) {
    *part = rest.substr(0, rest.find('\0'));
    rest.remove_prefix(std::min(part->size() + 1, rest.size()));
  }
  return label;
}

}  // namespace

std::string print_entry(std::string_view key, const CacheLabel& label, const std::string& binary) {
  const std::string rest =
      joined({label.backend, label.architecture, label.name, binary}, {"\0", 1});
  return entry_head(key, rest) + rest;
}

std::optional<std::string_view> binary_in(std::string_view entry, std::string_view key) {
  std::string_view rest = after_head(entry);
  if (!entry.starts_with(entry_head(key, rest))) return std::nullopt;
  take_label(rest);
  return rest;
}

CacheLabel label_in(std::string_view entry) {
  std::string_view rest = after_head(entry);
  return entry.starts_with(entry_format) ? take_label(rest) : CacheLabel();
}

}  // namespace kernport::runtime
