// Checks extensions' tables, so that the rest of core can call them without looking.
#include "runtime/loader/extensions.hpp"

#include <algorithm>
#include <cstring>

#include "support/fail.hpp"
#include "support/log.hpp"

namespace kernport::runtime {
namespace {

bool is_whole(const void* table, std::size_t size, std::size_t functions) {
  if (*static_cast<const std::uint32_t*>(table) < size) return false;
  for (std::size_t slot = 1; slot <= functions; ++slot) {
    void (*function)() = nullptr;
    std::memcpy(&function, static_cast<const std::byte*>(table) + slot * sizeof function,
                sizeof function);
    if (function == nullptr) return false;
  }
  return true;
}

bool belongs_to_the_compiler(std::string_view name) {
  return name == KERNPORT_LINK_EXTENSION || name == KERNPORT_TEMPLATE_EXTENSION;
}

const Capability* find(const std::vector<Capability>& all, std::string_view name) {
  const auto found = std::find_if(all.begin(), all.end(),
                                  [&](const Capability& known) { return known.name == name; });
  return found != all.end() ? &*found : nullptr;
}

}  // namespace

Capability Extensions::add(const char* name, kernport_support otherwise, std::size_t size,
                           std::size_t functions) {
  const bool may_ask = device_ != nullptr || belongs_to_the_compiler(name);
  const void* table = may_ask ? plugin_.extension(device_, name) : nullptr;
  if (table != nullptr && !is_whole(table, size, functions)) {
    log(LogLevel::info, "{} has an incomplete table for \"{}\", which is not used", whose_, name);
    table = nullptr;
  }
  all_.push_back(
      {this, name, table, table != nullptr ? kernport_support{KERNPORT_NATIVE} : otherwise});
  return all_.back();
}

kernport_support Extensions::support(const char* name) const {
  if (const Capability* known = find(all_, name)) return known->support;
  return plugin_.extension(device_, name) != nullptr ? KERNPORT_NATIVE : KERNPORT_ABSENT;
}

Result<const void*> Extensions::require(const char* name) const {
  const Capability* known = find(all_, name);
  const void* table = known != nullptr ? known->table : plugin_.extension(device_, name);
  if (table == nullptr) return lacking(name);
  return table;
}

Failure Extensions::lacking(const char* name) const {
  return fail(Status::unsupported, "{} lacks the capability \"{}\"", whose_, name);
}

}  // namespace kernport::runtime

const char* kernport_capability_name(uint32_t index) try {
  using kernport::runtime::Extensions;
  static constexpr kernport_plugin bare = {
      .extension = [](kernport_plugin_device*, const char*) -> const void* { return nullptr; }};
  static const auto* const known = new Extensions(bare, nullptr, "");
  return index < known->all().size() ? known->all()[index].name : nullptr;
} catch (const std::bad_alloc&) {
  return nullptr;
}
