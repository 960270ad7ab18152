// The object behind a kernport_program.
#pragma once

#include <kernport/program.h>

#include <kernport/runtime.hpp>

#include "codegen/ir/totals.hpp"
#include "codegen/language/suggest.hpp"
#include "support/counted.hpp"
#include "support/fail.hpp"

struct kernport_program : kernport::Counted<kernport_program> {
  explicit kernport_program(kernport::codegen::Program parsed);

  [[nodiscard]] kernport::Result<> check_runs_on(const kernport::Device& device) const;

  const kernport::codegen::Program ir;
  const kernport_features features;
  const std::vector<bool> is_changed;  // by field
};

namespace kernport::grid {

// Those of the text, without their copies and the scalar statements.
inline std::span<const codegen::Kernel> written_kernels(const codegen::Program& program) {
  return std::span(program.kernels).first(program.kernels.size() - program.made_kernels);
}

// The reductions and the states, which come first.
inline std::span<const codegen::Total> named_totals(const codegen::Program& program) {
  return totals_where(program, [](const codegen::Total& total) { return !total.name.empty(); });
}

template <class List>
[[nodiscard]] Result<const typename List::value_type*> element_of(std::string_view kind,
                                                                  const List& list,
                                                                  std::uint32_t index) {
  if (index >= list.size())
    return refuse("there is no {} {}: the program has {}", kind, index, list.size());
  return &list[index];
}

// Where in a list of fields, parameters, kernels or totals this name stands.
std::optional<int> position_of(const auto& list, std::string_view name) {
  for (int at = 0; at < std::ssize(list); ++at)
    if (list[at].name == name) return at;
  return std::nullopt;
}

template <class... Lists>
[[nodiscard]] Failure refuse_name(std::string_view kind, std::string_view name,
                                  const Lists&... lists) {
  std::vector<std::string_view> known;
  const auto add = [&](const auto& list) {
    for (const auto& named : list) known.push_back(named.name);
  };
  (add(lists), ...);
  return refuse("the program has no {} '{}'{}", kind, name, codegen::did_you_mean(name, known));
}

[[nodiscard]] Result<int> find_named(std::string_view kind, const auto& list,
                                     std::string_view name) {
  if (const auto at = position_of(list, name)) return *at;
  return refuse_name(kind, name, list);
}

}  // namespace kernport::grid
