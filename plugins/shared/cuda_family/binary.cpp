#include "binary.hpp"

#include <fmt/core.h>

#include <optional>

namespace kernport::cuda_family {
namespace {

// Expressions and symbols follow it in turn, each ended by a zero, and then one more zero.
constexpr std::string_view instances_magic = "kernport instances\n";

std::optional<std::string> take_word(std::string_view& bytes) {
  const std::size_t end = bytes.find('\0');
  if (end == std::string_view::npos) return std::nullopt;
  std::string word(bytes.substr(0, end));
  bytes.remove_prefix(end + 1);
  return word;
}

Result<Instances> take_instances(std::string_view& bytes) {
  Instances instances;
  if (!bytes.starts_with(instances_magic)) return instances;
  bytes.remove_prefix(instances_magic.size());
  while (const auto expression = take_word(bytes)) {
    if (expression->empty()) return instances;
    instances[*expression] = take_word(bytes).value_or("");
  }
  return truncated("binary");
}

}  // namespace

std::string pack(Binary binary) {
  if (binary.instances.empty()) return std::move(binary.image);
  std::string bytes(instances_magic);
  for (const auto& [expression, symbol] : binary.instances) {
    bytes.append(expression).append(1, '\0').append(symbol).append(1, '\0');
  }
  return bytes.append(1, '\0').append(binary.image);
}

Result<Binary> unpack(std::string_view bytes) {
  KERNPORT_LET(instances, take_instances(bytes));
  return Binary{std::string(bytes), std::move(instances)};
}

const char* symbol_of(const Instances& instances, const std::string& name) {
  const auto instance = instances.find(name);
  return (instance != instances.end() ? instance->second : name).c_str();
}

Failure truncated(std::string_view what) {
  return sdk::fail(Status::bad_input, fmt::format("the {} is truncated", what));
}

}  // namespace kernport::cuda_family
