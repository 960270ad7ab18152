#include "cxx_files.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

#include "cxx_names.hpp"

namespace kernport::command {
namespace {

constexpr const char* header_form = R"(// Made by `kernport embed` from {file}.
#pragma once

#include <kernport/embedded.hpp>

// No macro may change the names.
{hide_macros}
namespace {namespace} {{

const ::kernport_embedded& embedded();

struct Simulation : ::kernport::Simulation {{
  explicit Simulation(const ::kernport::Simulation& loaded) : ::kernport::Simulation(loaded) {{}}
{groups}}};

[[nodiscard]] inline ::kernport::Result<Simulation> load(
    const ::kernport::Shape& shape, const ::kernport::SimulationOptions& options = {{}}) {{
  const auto loaded = ::kernport::load(embedded(), shape, options);
  if (!loaded) return ::kernport::Failure(loaded.error());
  return Simulation(*loaded);
}}

}}  // namespace {namespace}

{restore_macros})";

constexpr const char* source_form = R"(// Made by `kernport embed` from {file}.
#include <kernport/embedded.h>

namespace {namespace} {{

const ::kernport_embedded& embedded() {{
{arrays}  static const ::kernport_embedded all = {{
      sizeof all, {count}, {binaries}, reinterpret_cast<const char*>(text), sizeof text,
      {file}}};
  return all;
}}

}}  // namespace {namespace}
)";

std::string cxx_type(kernport_type type) {
  switch (type) {
    case KERNPORT_F16: return "::kernport::Float16";
    case KERNPORT_BF16: return "::kernport::BFloat16";
    case KERNPORT_F32: return "float";
    case KERNPORT_F64: return "double";
    case KERNPORT_BOOL: return "bool";
    default:
      return fmt::format("::std::{}int{}_t", type >= KERNPORT_U8 ? "u" : "",
                         8 * kernport_type_size(type));
  }
}

// One member of the generated Simulation, such as its fields.
struct PartGroup {
  const char* title;
  std::vector<std::string> names = {};
  std::vector<std::string> types = {};
};

PartGroup group_of(const char* title, const char* kind, const auto& parts) {
  PartGroup group{title};
  for (const auto& part : parts) {
    // A scalar of a storage type is passed as what it computes in.
    const bool widens = !requires { part.components; }
    &&(part.type == KERNPORT_F16 || part.type == KERNPORT_BF16);
    group.names.emplace_back(part.name);
    group.types.push_back(fmt::format("{}<{}>", kind, widens ? "float" : cxx_type(part.type)));
  }
  return group;
}

std::vector<PartGroup> groups_of(const Program& program) {
  const std::vector<std::string_view> kernels = program.kernels();
  std::array<std::vector<kernport_field_info>, 2> by_kind;
  for (const kernport_field_info& field : program.fields())
    by_kind[field.is_array != 0 ? 1 : 0].push_back(field);
  return {group_of("fields", "Field", by_kind[0]),
          group_of("arrays", "Field", by_kind[1]),
          group_of("parameters", "Parameter", program.parameters()),
          group_of("states", "Parameter", program.states()),
          group_of("reductions", "Scalar", program.reductions()),
          group_of("records", "Record", program.records()),
          {"kernels", {kernels.begin(), kernels.end()}, {kernels.size(), "Kernel"}}};
}

std::string declaration_of(const PartGroup& group, std::span<const std::string> identifiers) {
  if (group.names.empty()) return {};
  std::string members;
  std::string values;
  for (std::size_t at = 0; at < group.names.size(); ++at) {
    members += fmt::format("    ::kernport::typed::{} {};\n", group.types[at], identifiers[at]);
    values += fmt::format("\n      {{*this, {}}},", cxx_string(group.names[at]));
  }
  return fmt::format("\n  struct {{\n{}  }} {} = {{{}\n  }};\n", members, group.title, values);
}

// Numbers, since compilers limit the length of a string.
std::string array_of(std::string_view name, std::span<const std::byte> bytes) {
  constexpr std::size_t bytes_per_line = 24;
  std::string text = fmt::format("  static const unsigned char {}[] = {{", name);
  for (std::size_t at = 0; at < bytes.size(); ++at)
    text += fmt::format("{}{},", at % bytes_per_line == 0 ? "\n    " : "",
                        std::to_integer<int>(bytes[at]));
  return text + "};\n";
}

}  // namespace

std::string cxx_header(const Embedding& embedding) {
  std::string groups;
  std::set<std::string> words;
  for (const PartGroup& group : groups_of(embedding.program)) {
    const std::vector<std::string> identifiers = cxx_identifiers(group.names);
    groups += declaration_of(group, identifiers);
    words.insert(identifiers.begin(), identifiers.end());
  }
  std::string hide_macros;
  std::string restore_macros;
  for (const std::string& word : words) {
    if (word.find('\\') != std::string::npos) continue;
    hide_macros += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", word);
    restore_macros += fmt::format("#pragma pop_macro(\"{}\")\n", word);
  }
  return fmt::format(header_form, fmt::arg("file", cxx_string(embedding.file_name)),
                     fmt::arg("namespace", embedding.cxx_namespace), fmt::arg("groups", groups),
                     fmt::arg("hide_macros", hide_macros),
                     fmt::arg("restore_macros", restore_macros));
}

std::string cxx_source(const Embedding& embedding) {
  std::string arrays = array_of("text", std::as_bytes(std::span(embedding.text)));
  std::string rows;
  for (int number = 0; const auto& [backend, binary] : embedding.codes) {
    const std::string name = fmt::format("binary_{}", number++);
    arrays += array_of(name, binary);
    rows += fmt::format("\n      {{{0}, {1}, sizeof {1}}},", cxx_string(backend), name);
  }
  if (!rows.empty())
    arrays += fmt::format("  static const ::kernport_binary binaries[] = {{{}}};\n", rows);
  return fmt::format(source_form, fmt::arg("file", cxx_string(embedding.file_name)),
                     fmt::arg("namespace", embedding.cxx_namespace), fmt::arg("arrays", arrays),
                     fmt::arg("count", embedding.codes.size()),
                     fmt::arg("binaries", rows.empty() ? "nullptr" : "binaries"));
}

}  // namespace kernport::command
