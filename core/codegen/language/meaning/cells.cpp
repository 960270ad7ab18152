#include "codegen/language/meaning/cells.hpp"

namespace kernport::codegen::language {

Result<Value> Cells::read(const Cell& cell) {
  KERNPORT_LET(component, component_of(cell));
  if (!stores_.empty() && read_after_store_.insert(cell.field).second)
    kernel_.read_after_store.push_back(cell.field);
  if (const auto stored = stores_.find(component);
      stored != stores_.end() && !cell.is_neighbour() && !cell.as_it_began)
    return Value{typing_.widen(kernel_.stores[stored->second].value), cell.at};

  const auto [source, new_source] = sources_.try_emplace(component, std::ssize(sources_));
  if (new_source) kernel_.sources.push_back({component.first, component.second});
  const auto [access, new_access] =
      accesses_.try_emplace({source->second, cell.offset}, accesses_.size());
  if (new_access) {
    kernel_.accesses.push_back({source->second, cell.offset});
    places_.push_back(cell.at);
  }
  const Type type = typing_.context().field(cell.field).type;
  return Value{Typed{typing_.make(Op::access, widened(type), {}, access->second), type}, cell.at};
}

Result<> Cells::store(const Cell& cell, const Value& value) {
  KERNPORT_LET(component, component_of(cell));
  if (cell.is_neighbour())
    return typing_.text().error(
        cell.at, "a kernel stores only to its own cell; put the opposite offset on what it reads");
  const Field& field = typing_.context().field(cell.field);
  KERNPORT_LET(expr, typing_.assign(value, field.type, field.name));
  const auto [store, is_new] = stores_.try_emplace(component, stores_.size());
  if (is_new) kernel_.stores.push_back({component.first, component.second});
  kernel_.stores[store->second].value = expr;
  return {};
}

Result<> Cells::check_independence() const {
  for (std::size_t at = 0; at < kernel_.accesses.size(); ++at) {
    const Access& access = kernel_.accesses[at];
    const Source& source = source_of(access);
    if (access.offset == PerAxis<int>{} || !stores_.contains({source.field, source.component}))
      continue;
    const Field& field = typing_.context().field(source.field);
    const std::string component = field.components > 0 ? fmt::format("({})", source.component) : "";
    return typing_.text().error(
        places_[at],
        "kernel {} stores {} and reads it from another cell, which may have changed already; "
        "store to a second field, and swap the two",
        quote(kernel_.name), quote(field.name + component));
  }
  return {};
}

void Cells::warn_of_missing_boundaries() const {
  std::set<int> warned;
  for (std::size_t at = 0; at < kernel_.accesses.size(); ++at) {
    const Access& access = kernel_.accesses[at];
    const Source& source = source_of(access);
    for (std::size_t axis = 0; axis < max_rank; ++axis) {
      const int offset = access.offset[axis];
      const Rule& rule = offset < 0 ? source.rules[axis].low : source.rules[axis].high;
      if (offset == 0 || rule.kind != Rule::none || !warned.insert(source.field).second) continue;
      typing_.text().warn(
          places_[at],
          fmt::format("{} has no boundary rule on the {} side of axis {}, so kernel {} leaves the "
                      "cells there as they are; add a 'boundary', or name the cells with 'over'",
                      quote(typing_.context().field(source.field).name),
                      offset < 0 ? "low" : "high", axis, quote(kernel_.name)));
    }
  }
}

Result<Cells::Component> Cells::component_of(const Cell& cell) const {
  const Field& field = typing_.context().field(cell.field);
  if (field.components > 0 && !cell.component)
    return typing_.text().error(cell.at, "{} has {}; name one, as in {}", quote(field.name),
                                count_of(field.components, "component", "components"),
                                quote(field.name + "(0)"));
  return Component{cell.field, cell.component.value_or(0)};
}

const Source& Cells::source_of(const Access& access) const {
  return kernel_.sources[static_cast<std::size_t>(access.source)];
}

}  // namespace kernport::codegen::language
