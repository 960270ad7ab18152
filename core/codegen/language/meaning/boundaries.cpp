#include "codegen/language/meaning/boundaries.hpp"

#include <algorithm>

#include "codegen/language/meaning/choice.hpp"
#include "codegen/language/meaning/integers.hpp"

namespace kernport::codegen::language {
namespace {

// As Rule::Kind, after `none`.
constexpr std::string_view rule_names[] = {"periodic", "nearest",   "reflect", "mirror",    "halo",
                                           "constant", "dirichlet", "neumann", "odd_mirror"};

}  // namespace

Result<> Boundaries::add(const syntax::Boundary& line) {
  Scratch scratch(context_);
  KERNPORT_LET(kind, kind_of(line));
  lines_.push_back({kind, &line});
  KERNPORT_LET(subjects, subjects_of(lines_.back(), scratch));

  int first_axis = 0;
  int last_axis = context_.program.rank - 1;
  if (line.axis) {
    KERNPORT_LET(written, scratch.evaluator.value(*line.axis));
    KERNPORT_LET(axis, literal_axis(context_, written));
    first_axis = last_axis = axis;
  }
  for (const Subject& subject : subjects) {
    for (int axis = first_axis; axis <= last_axis; ++axis) {
      auto& [low, high] = latest_[subject][static_cast<std::size_t>(axis)];
      if (line.side != syntax::Boundary::high) low = lines_.size();
      if (line.side != syntax::Boundary::low) high = lines_.size();
    }
  }
  return {};
}

Result<> Boundaries::attach(Kernel& kernel) const {
  std::set<int> reaching;
  for (const Access& access : kernel.accesses)
    if (access.offset != PerAxis<int>{}) reaching.insert(access.source);

  std::map<std::pair<std::size_t, Type>, Rule> built;
  for (const int position : reaching) {
    Source& source = kernel.sources[static_cast<std::size_t>(position)];
    const Field& field = context_.field(source.field);
    for (std::size_t axis = 0; axis < max_rank; ++axis) {
      for (const std::size_t side : {0U, 1U}) {
        const std::size_t number = latest(source, axis, side);
        if (number == 0) continue;
        const auto [rule, is_new] = built.try_emplace({number, field.type});
        if (is_new) {
          KERNPORT_LET(fresh, build(lines_[number - 1], field, kernel.graph));
          rule->second = fresh;
        }
        (side == 0 ? source.rules[axis].low : source.rules[axis].high) = rule->second;
      }
    }
  }
  return {};
}

Result<Rule::Kind> Boundaries::kind_of(const syntax::Boundary& line) const {
  KERNPORT_LET(position, choose(context_.text, line.rule, "boundary rule", rule_names));
  const auto kind = static_cast<Rule::Kind>(position + 1);
  if (kind >= Rule::constant && !line.value)
    return context_.text.error(line.rule.at, "'{0}' needs a value, as in {0}(0)", line.rule.text);
  if (kind < Rule::constant && line.value)
    return context_.text.error(line.value->at, "'{}' takes no value", line.rule.text);
  return kind;
}

// Also finds the line's mistakes now, whether or not a kernel comes to need it.
Result<std::vector<Boundaries::Subject>> Boundaries::subjects_of(const Line& line,
                                                                 Scratch& scratch) const {
  if (line.written->targets.empty()) {
    if (line.written->value) KERNPORT_TRY(scratch.evaluator.value(*line.written->value));
    return std::vector<Subject>{{every, every}};
  }
  std::vector<Subject> subjects;
  std::set<Type> checked;
  for (const syntax::Expression& target : line.written->targets) {
    if (target.terms.back().offsets != 0)
      return context_.text.error(target.at,
                                 "a boundary takes no offsets; name a side as in 'axis 0 low'");
    KERNPORT_LET(cell, scratch.evaluator.cell(target));
    const Field& field = context_.field(cell.field);
    if (checked.insert(field.type).second) KERNPORT_TRY(build(line, field, scratch.graph));
    subjects.emplace_back(cell.field, cell.component.value_or(every));
  }
  return subjects;
}

std::size_t Boundaries::latest(const Source& source, std::size_t axis, std::size_t side) const {
  std::size_t number = 0;
  for (const Subject& subject : {Subject{every, every}, Subject{source.field, every},
                                 Subject{source.field, source.component}})
    if (const auto found = latest_.find(subject); found != latest_.end())
      number = std::max(number, found->second[axis][side]);
  return number;
}

Result<Rule> Boundaries::build(const Line& line, const Field& field, Graph& graph) const {
  const syntax::Boundary& written = *line.written;
  if (!written.value) return Rule{line.kind};
  if (field.type == Type::boolean && line.kind != Rule::constant)
    return context_.text.error(written.rule.at, "'{}' needs numbers, but {} is bool",
                               written.rule.text, quote(field.name));

  // The field alone sets the default float, so that all kernels see one value.
  Typing typing(context_, graph, default_float_for({&field.type, 1}));
  KERNPORT_LET(value, Evaluator(typing).value(*written.value));
  // A constant stands for a cell. The other values are operands, but never floats among integers.
  const bool as_cell = line.kind == Rule::constant || (is_integer(field.type) && value.is_float());
  KERNPORT_LET(expr, typing.assign(value, as_cell ? field.type : widened(field.type), field.name));
  return Rule{line.kind, typing.widen(expr).expr};
}

}  // namespace kernport::codegen::language
