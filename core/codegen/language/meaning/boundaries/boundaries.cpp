#include "codegen/language/meaning/boundaries/boundaries.hpp"

#include <algorithm>
#include <set>

#include "codegen/language/meaning/choice.hpp"
#include "codegen/language/meaning/values/integers.hpp"

namespace kernport::codegen::language {
namespace {

// As Rule::Kind, after `none`.
constexpr std::string_view rule_names[] = {"periodic", "nearest",   "reflect", "mirror",    "halo",
                                           "constant", "dirichlet", "neumann", "odd_mirror"};

constexpr bool suits_masks(Rule::Kind kind) {
  return kind == Rule::nearest || kind == Rule::reflect ||
         (changes_values(kind) && kind != Rule::odd_mirror);
}

// Lowering makes Op::index the cell at the edge.
CellFormula::Cell cell_at_the_edge(Kernel& kernel, int rank) {
  const auto coordinate = [&kernel](int axis) {
    return kernel.graph.make(Op::index, Type::i64, {}, static_cast<std::uint64_t>(axis));
  };
  return {coordinate, [=, &kernel](const Source& source, Type type) {
            std::vector<Expr> indices(static_cast<std::size_t>(rank));
            for (int axis = 0; axis < rank; ++axis) indices[axis] = coordinate(axis);
            return gather_without_rules(kernel, source, type, indices);
          }};
}

}  // namespace

Result<> Boundaries::add(const syntax::Boundary& line) {
  Scratch scratch(context_);
  KERNPORT_LET(kind, kind_of(line));
  lines_.push_back({kind, &line});
  KERNPORT_LET(subjects, subjects_of(lines_.back(), scratch));

  for (const Subject& subject : subjects) {
    if (line.mask) {
      masks_.emplace(subject, lines_.size() - 1);
      continue;
    }
    int first_axis = 0;
    int last_axis =
        axes_of(context_.program,
                subject.first == every ? main_grid : context_.field(subject.first).grid) -
        1;
    if (line.axis) {
      KERNPORT_LET(written, scratch.evaluator.value(*line.axis));
      KERNPORT_LET(axis, literal_between(context_, written, "an axis", 0, last_axis));
      first_axis = last_axis = axis;
    }
    for (int axis = first_axis; axis <= last_axis; ++axis) {
      auto& [low, high] = latest_[subject][static_cast<std::size_t>(axis)];
      if (line.side != syntax::Boundary::high) low = lines_.size();
      if (line.side != syntax::Boundary::low) high = lines_.size();
    }
  }
  return {};
}

Result<> Boundaries::attach(Kernel& kernel, const ListedReads& listed) const {
  std::set<std::size_t> reaching;
  for (const Access& access : kernel.accesses)
    if (access.offset != PerAxis<int>{}) reaching.insert(static_cast<std::size_t>(access.source));

  std::set<std::size_t> listed_reaching;
  for (std::uint32_t at = 0; at < kernel.graph.size(); ++at)
    if (listed.offset_of(kernel.graph, Expr{at}))
      listed_reaching.insert(kernel.graph[Expr{at}].payload);

  // Until they have their rules, the kernel's own gathers must not be taken for those of rules.
  const std::vector<Source> gathered = kernel.gathered;
  std::ranges::fill(kernel.gathered, Source{every});
  for (std::size_t position = 0; position < gathered.size(); ++position) {
    const bool stays_in_its_cell =
        listed.sources.contains(position) && !listed_reaching.contains(position);
    KERNPORT_LET(ruled, stays_in_its_cell ? gathered[position]
                                          : with_edge_rules(gathered[position], kernel));
    kernel.gathered[position] = ruled;
  }

  std::vector<std::vector<Mask>> masks(listed.row.empty() ? kernel.sources.size()
                                                          : gathered.size());
  for (const std::size_t position : listed_reaching) {
    KERNPORT_LET(its_masks, masks_of(gathered[position]));
    masks[position] = std::move(its_masks);
  }
  for (const std::size_t position : reaching) {
    Source& source = kernel.sources[position];
    KERNPORT_LET(ruled, with_edge_rules(source, kernel));
    KERNPORT_LET(its_masks, masks_of(source));
    source = ruled;
    masks[position] = std::move(its_masks);
    // To a kernel, a grid with fewer axes has more in front.
    const int missing = context_.program.rank - axes_of(context_.program, kernel.grid);
    std::shift_right(source.rules.begin(), source.rules.end(), missing);
    std::fill_n(source.rules.begin(), missing, Sides{});
  }
  return apply_masks(context_, kernel, listed, masks);
}

Result<Rule::Kind> Boundaries::kind_of(const syntax::Boundary& line) const {
  const Text& text = context_.text;
  KERNPORT_LET(position, choose(context_.text, line.rule, "boundary rule", rule_names));
  const auto kind = static_cast<Rule::Kind>(position + 1);
  if (changes_values(kind) && kind != Rule::odd_mirror && !line.value)
    return text.error(line.rule.at, "'{0}' needs a value, as in {0}(0)", line.rule.text);
  if (!changes_values(kind) && line.value)
    return text.error(line.value->at, "'{}' takes no value", line.rule.text);
  if (line.mask && !suits_masks(kind))
    return text.error(
        line.rule.at,
        "'{}' is a rule for edges; a mask takes nearest, reflect, constant, dirichlet or neumann",
        line.rule.text);
  return kind;
}

// Also finds the line's mistakes now, whether or not a kernel comes to need it.
Result<std::vector<Boundaries::Subject>> Boundaries::subjects_of(const Line& line,
                                                                 Scratch& scratch) const {
  const syntax::Boundary& written = *line.written;
  if (written.targets.empty()) {
    const auto as_it_is = [](Typing&, const Value&) -> Result<Expr> { return Expr{}; };
    for (const auto* part : {&written.mask, &written.value})
      if (*part) KERNPORT_TRY(CellFormula::translate(context_, **part, Field{}, as_it_is));
    return std::vector<Subject>{{every, every}};
  }
  std::vector<Subject> subjects;
  for (const syntax::Expression& target : written.targets) {
    if (target.terms.back().offsets != 0)
      return context_.text.error(target.at,
                                 "a boundary takes no offsets; name a side as in 'axis 0 low'");
    KERNPORT_LET(cell, scratch.evaluator.cell(target));
    const Field& field = context_.field(cell.field);
    if (field.is_array && written.mask)
      return context_.text.error(target.at, "{} is an array, and only fields take a mask",
                                 quote(field.name));
    if (written.mask) KERNPORT_TRY(mask_of(line, field));
    KERNPORT_TRY(value_of(line, field));
    subjects.emplace_back(cell.field, cell.component.value_or(every));
  }
  return subjects;
}

std::vector<Boundaries::Subject> Boundaries::subjects_covering(const Source& source) const {
  std::vector<Subject> subjects = {{source.field, every}, {source.field, source.component}};
  if (!context_.field(source.field).is_array) subjects.emplace_back(every, every);
  return subjects;
}

std::size_t Boundaries::latest(const Source& source, std::size_t axis, std::size_t side) const {
  std::size_t number = 0;
  for (const Subject& subject : subjects_covering(source))
    if (const auto found = latest_.find(subject); found != latest_.end())
      number = std::max(number, found->second[axis][side]);
  return number;
}

// Null if none is written.
Result<const CellFormula*> Boundaries::value_of(const Line& line, const Field& field) const {
  const syntax::Boundary& written = *line.written;
  if (field.type == Type::boolean && line.kind > Rule::constant)
    return context_.text.error(written.rule.at, "'{}' needs numbers, but {} is bool",
                               written.rule.text, quote(field.name));
  if (!written.value) return nullptr;

  const auto convert = [&](Typing& typing, const Value& value) -> Result<Expr> {
    // A constant stands for a cell. The other values are operands, but never floats among integers.
    const bool as_cell =
        line.kind == Rule::constant || (is_integer(field.type) && value.is_float());
    KERNPORT_LET(expr,
                 typing.assign(value, as_cell ? field.type : widened(field.type), field.name));
    return typing.widen(expr).expr;
  };
  KERNPORT_LET(value, formula(*written.value, field, convert));
  if (!value->dimensions().is_scalar() && value->dimensions() != dimensions_of(field))
    return context_.text.error(written.value->at, "this is {}, but a cell of {} is {}",
                               describe(value->dimensions()), quote(field.name),
                               describe(dimensions_of(field)));
  return value;
}

Result<const CellFormula*> Boundaries::formula(const syntax::Expression& written,
                                               const Field& field,
                                               const CellFormula::Conversion& convert) const {
  const FormulaKey key{&written, field.type, field.grid};
  if (!formulas_.contains(key)) {
    KERNPORT_LET(fresh, CellFormula::translate(context_, written, field, convert));
    formulas_.emplace(key, std::move(fresh));
  }
  return &formulas_.at(key);
}

Result<Rule> Boundaries::edge_rule(const Line& line, const Source& source, Kernel& kernel) const {
  if (!changes_values(line.kind)) return Rule{line.kind};
  const Field& field = context_.field(source.field);
  KERNPORT_LET(value, value_of(line, field));
  if (value == nullptr)
    return Rule{line.kind, kernel.graph.make(Op::constant, widened(field.type))};
  context_.operations.built += value->size();
  KERNPORT_TRY(context_.check_operations(line.written->rule.at));
  const CellFormula::Cell cell = cell_at_the_edge(kernel, context_.program.rank);
  return Rule{line.kind, value->copy_into(kernel, source.component, cell),
              value->depends_on_its_cell()};
}

Result<Source> Boundaries::with_edge_rules(Source source, Kernel& kernel) const {
  std::map<std::size_t, Rule> built = {{0, Rule{}}};
  for (std::size_t axis = 0; axis < max_rank; ++axis) {
    for (const std::size_t side : {0U, 1U}) {
      const std::size_t number = latest(source, axis, side);
      if (!built.contains(number)) {
        KERNPORT_LET(fresh, edge_rule(lines_[number - 1], source, kernel));
        built.emplace(number, fresh);
      }
      (side == 0 ? source.rules[axis].low : source.rules[axis].high) = built.at(number);
    }
  }
  return source;
}

Result<Mask> Boundaries::mask_of(const Line& line, const Field& field) const {
  const syntax::Expression& written = *line.written->mask;
  KERNPORT_LET(value, value_of(line, field));
  KERNPORT_LET(marks, formula(written, field, [](Typing& typing, const Value& marked) {
                 return typing.cast(marked, Type::boolean);
               }));
  if (!marks->dimensions().is_scalar())
    return context_.text.error(written.at, "a mask is one truth for each cell, but this is {}",
                               describe(marks->dimensions()));
  return Mask{line.kind, marks, value, line.written->rule.at};
}

Result<std::vector<Mask>> Boundaries::masks_of(const Source& source) const {
  std::set<std::size_t> positions;
  for (const Subject& subject : subjects_covering(source))
    for (auto [entry, end] = masks_.equal_range(subject); entry != end; ++entry)
      positions.insert(entry->second);
  std::vector<Mask> masks;
  for (const std::size_t position : positions) {
    KERNPORT_LET(mask, mask_of(lines_[position], context_.field(source.field)));
    masks.push_back(mask);
  }
  return masks;
}

}  // namespace kernport::codegen::language
