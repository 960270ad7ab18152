#include "codegen/language/meaning/kernels/cells.hpp"

#include "codegen/language/meaning/builtins/shape_forms.hpp"
#include "codegen/language/meaning/declarations/shapes.hpp"

namespace kernport::codegen::language {

std::string quote_component(const Context& context, Component component) {
  const Field& field = context.field(component.first);
  const int which = component.second;
  if (field.columns > 0)
    return quote(
        fmt::format("{}({}, {})", field.name, which / field.columns, which % field.columns));
  return quote(field.components > 0 ? fmt::format("{}({})", field.name, which) : field.name);
}

Expr Cells::coordinate(int axis) const {
  const int own = axis - (typing_.context().program.rank - axes());
  if (follows_list() && own >= 0) return listed_.row[static_cast<std::size_t>(own)];
  return typing_.make(Op::index, Type::i64, {}, static_cast<std::uint64_t>(axis));
}

std::vector<Expr> Cells::coordinates(PerAxis<int> offset) const {
  const int rank = typing_.context().program.rank;
  std::vector<Expr> all;
  for (int axis = rank - axes(); axis < rank; ++axis) {
    all.push_back(coordinate(axis));
    if (offset[axis] != 0)
      all.back() = typing_.make(Op::add, Type::i64,
                                {all.back(), typing_.constant(Literal(offset[axis]), Type::i64)});
  }
  return all;
}

Expr Cells::length(int own_axis) const {
  return typing_.make(Op::length, Type::i64, {}, length_payload(grid_, own_axis));
}

Expr Cells::is_on_grid() const {
  Guard all;
  for (int axis = 0; const Expr index : coordinates()) {
    const Expr stop = length(axis++);
    // As unsigned numbers, those below 0 are beyond the end too.
    const Expr inside =
        typing_.make(Op::less, Type::boolean,
                     {typing_.convert(index, Type::u64), typing_.convert(stop, Type::u64)});
    all = both_guards(typing_, all, inside);
  }
  return *all;
}

Result<Slot> Cells::slot_of(const Cell& cell) {
  const Field& field = typing_.context().field(cell.field);
  if (kernel_.grid == single_cell)
    return typing_.text().error(
        cell.at, "outside a kernel there is no cell; read {} at an index, as in {}",
        quote(field.name), field.is_array ? field.name + "[0]" : "at(" + field.name + ", ...)");
  if (!first_field_) first_field_ = cell.field;
  if (field.grid != grid_) return on_another_grid(cell);
  return Slot{Slot::cell, cell.field, cell.component.value_or(0), cell.offset, field.type};
}

void Cells::note_read(const Slot& slot) {
  if (!stored_.empty() && read_after_store_.insert(slot.which).second)
    kernel_.read_after_store.push_back(slot.which);
}

void Cells::note_store(const Slot& slot, Place at) {
  if (stored_slots_.insert(slot).second) stored_.push_back({slot, at});
}

void Cells::note_scatter(Component component, Place at) { scattered_.try_emplace(component, at); }

Result<Value> Cells::read(const Slot& slot, Place at) {
  note_read(slot);
  if (follows_list()) return read_listed(slot, at);
  const auto [access, is_new] = accesses_.try_emplace(slot, kernel_.accesses.size());
  if (is_new) add_access(slot, at);
  const Expr expr = typing_.make(Op::access, widened(*slot.type), {}, access->second);
  return Value{Typed{expr, *slot.type}, at};
}

Value Cells::read_listed(const Slot& slot, Place at) {
  const auto [entry, is_new] =
      sources_.try_emplace({slot.which, slot.component}, std::ssize(kernel_.gathered));
  if (is_new) {
    // A row may lie off the grid. The rule also keeps `at` from sharing this source.
    Source& source = kernel_.gathered.emplace_back(Source{slot.which, slot.component});
    std::fill_n(source.rules.begin(), axes(), Sides{{Rule::nearest}, {Rule::nearest}});
    listed_.sources.insert(entry->second);
  }
  const Expr expr =
      typing_.make(Op::gather, widened(*slot.type), coordinates(slot.offset), entry->second);
  return {Typed{expr, *slot.type}, at};
}

const Access& Cells::add_access(const Slot& slot, Place at) {
  const auto [source, is_new] =
      sources_.try_emplace({slot.which, slot.component}, std::ssize(sources_));
  if (is_new) kernel_.sources.push_back({slot.which, slot.component});
  places_.push_back(at);
  return kernel_.accesses.emplace_back(Access{source->second, slot.offset});
}

int Cells::gathered_source(const Slot& slot) {
  read_listed(slot, 0);
  return sources_.at({slot.which, slot.component});
}

std::optional<Place> Cells::place_of_access(std::size_t access) const {
  return access < places_.size() ? std::optional(places_[access]) : std::nullopt;
}

Result<> Cells::warn_of_missing_boundaries() const {
  const int leading_axes = typing_.context().program.rank - axes();
  std::set<int> warned;
  for (std::size_t at = 0; at < places_.size(); ++at) {
    const Access& access = kernel_.accesses[at];
    const Source& source = kernel_.sources[static_cast<std::size_t>(access.source)];
    for (int axis = 0; axis < max_rank; ++axis) {
      const int offset = access.offset[axis];
      if (offset == 0 || rule_of(source, axis, offset > 0).kind != Rule::none ||
          !warned.insert(source.field).second)
        continue;
      const std::string missing = fmt::format("{} has no boundary rule on the {} side of axis {}",
                                              quote(typing_.context().field(source.field).name),
                                              offset < 0 ? "low" : "high", axis - leading_axes);
      if (kernel_.group)
        return typing_.text().error(
            places_[at], "{}, but a kernel with a group covers every cell; add a 'boundary'",
            missing);
      typing_.context().missing_rules[kernel_.name].emplace(
          places_[at], fmt::format("{}, so kernel {} leaves the cells there as they are; add a "
                                   "'boundary', or name the cells with 'over'",
                                   missing, quote(kernel_.name)));
    }
  }
  return {};
}

Failure Cells::on_another_grid(const Cell& cell) const {
  const Context& context = typing_.context();
  const Field& field = context.field(cell.field);
  const Field& first = context.field(*first_field_);
  const std::string remedy =
      field.is_array ? fmt::format("give it an index, as in {}[i]", field.name)
                     : fmt::format("use at({0}, ...), restrict({0}) or prolong({0})", field.name);
  return context.text.error(
      cell.at, "{} does not lie on the grid {}; {}", quote(field.name),
      first.grid == grid_ ? fmt::format("of {}, over which this kernel runs", quote(first.name))
                          : "that this kernel is 'on'",
      remedy);
}

}  // namespace kernport::codegen::language
