#include "codegen/language/meaning/declarations/declarations.hpp"

#include <algorithm>

#include "codegen/language/meaning/choice.hpp"
#include "codegen/language/meaning/declarations/shapes.hpp"
#include "codegen/language/meaning/expressions/evaluator.hpp"
#include "codegen/language/meaning/kernels/kernels.hpp"
#include "codegen/language/meaning/values/integers.hpp"

namespace kernport::codegen::language {
namespace {

constexpr std::size_t max_shapes = 1024;

Result<Type> type_named(const Context& context, syntax::Name name) {
  std::array<std::string_view, all_types.size()> names;
  std::transform(all_types.begin(), all_types.end(), names.begin(), name_of);
  KERNPORT_LET(position, choose(context.text, name, "type", names));
  return all_types[position];
}

// Appends an entry of that name to one of the program's lists.
template <class Entry>
Result<> add(Context& context, syntax::Name name, Symbol::Kind kind, std::vector<Entry>& list,
             Entry entry = {}) {
  KERNPORT_TRY(context.add_symbol(name, kind, list.size()));
  entry.name = name.text;
  list.push_back(std::move(entry));
  return {};
}

// Numbers the grids and declares the fields and arrays on them.
class FieldDeclarer {
 public:
  FieldDeclarer(Context& context, Evaluator& evaluator)
      : context_(context), program_(context.program), evaluator_(evaluator) {}

  Result<> declare(const syntax::File& file) {
    program_.grids = {{"the grid"}, {"one cell"}};
    program_.grids[single_cell].extents[0] = program_.extents.make(Op::constant, Type::i64, {}, 1);
    for (const syntax::Grid& grid : file.grids) {
      KERNPORT_LET(number, number_grid(grid.name, grid.extents, grid.name.at));
      KERNPORT_TRY(context_.add_symbol(grid.name, Symbol::grid, number));
    }
    KERNPORT_TRY(find_rank(file));
    for (const syntax::Fields& fields : file.fields) KERNPORT_TRY(declare(fields));
    return translate_extents(context_, written_);
  }

 private:
  Result<int> number_grid(syntax::Name name, const syntax::Extents& extents, Place at) {
    if (extents.size() > max_rank)
      return context_.text.error(at, "a shape has at most {} axes, not {}", max_rank,
                                 extents.size());
    if (written_.size() == max_shapes)
      return context_.text.error(at, "a program has at most {} grids and shapes of arrays",
                                 max_shapes);
    const int grid = add_grid(program_, std::string(name.text),
                              std::vector<std::optional<Expr>>(extents.size()));
    written_.push_back({grid, &extents});
    return grid;
  }

  // The grid whose name is all that stands in the brackets.
  std::optional<int> grid_named(const syntax::Extents& shape) const {
    if (shape.size() != 1 || !shape.front() || shape.front()->terms.size() != 1) return {};
    const Symbol* symbol = context_.find(shape.front()->terms[0].token.spelling(context_.text));
    if (symbol == nullptr || symbol->kind != Symbol::grid) return {};
    return symbol->index;
  }

  Result<> find_rank(const syntax::File& file) {
    const syntax::Fields* first = nullptr;
    for (const syntax::Fields& fields : file.fields) {
      if (fields.are_arrays || grid_named(fields.shape)) continue;
      KERNPORT_LET(written, evaluator_.value(*fields.shape.front()));
      KERNPORT_LET(rank, literal_between(context_, written, "the number of axes", 1, max_rank));
      if (first != nullptr && rank != program_.rank)
        return context_.text.error(
            fields.shape_at, "all fields share one shape, and {} has {}, not {}",
            quote(first->names.front().text), count_of(program_.rank, "axis", "axes"), rank);
      if (first == nullptr) first = &fields;
      program_.rank = program_.grids[main_grid].rank = rank;
    }
    if (first != nullptr) return {};
    return context_.text.error(0, "a program needs at least one field, such as 'field u : f32[2]'");
  }

  Result<int> grid_of(const syntax::Fields& fields) {
    const std::optional<int> named = grid_named(fields.shape);
    if (fields.are_arrays)
      return named ? *named : number_grid(fields.names.front(), fields.shape, fields.shape_at);
    const GridShape& grid = program_.grids[named.value_or(main_grid)];
    if (grid.rank == program_.rank) return named.value_or(main_grid);
    return context_.text.error(
        fields.shape_at, "all fields have {}, and {} has {}; declare an array in place of a field",
        count_of(program_.rank, "axis", "axes"), quote(grid.name), grid.rank);
  }

  Result<> count_components(const syntax::Fields& fields, Field& field) {
    if (fields.components.size() > 2)
      return context_.text.error(
          fields.components[2].at,
          "components form a vector, as in (3), or a matrix, as in (3, 3), and nothing more");
    for (const syntax::Expression& expression : fields.components) {
      const int rows = std::max(field.components, 1);
      KERNPORT_LET(written, evaluator_.value(expression));
      KERNPORT_LET(count, literal_between(context_, written, "the number of components", 1,
                                          max_components / rows));
      if (field.components != 0) field.columns = count;
      field.components = rows * count;
    }
    return {};
  }

  Result<> declare(const syntax::Fields& fields) {
    KERNPORT_LET(type, type_named(context_, fields.type));
    KERNPORT_LET(grid, grid_of(fields));
    Field field{.type = type, .grid = grid, .is_array = fields.are_arrays};
    KERNPORT_TRY(count_components(fields, field));
    for (const syntax::Name name : fields.names)
      KERNPORT_TRY(add(context_, name, Symbol::field, program_.fields, field));
    return {};
  }

  Context& context_;
  Program& program_;
  Evaluator& evaluator_;
  std::vector<WrittenGrid> written_;
};

Result<> declare_parameter(Context& context, const syntax::Parameter& written) {
  Parameter parameter;
  if (written.type) {
    KERNPORT_LET(type, type_named(context, *written.type));
    parameter.type = type;
  }
  return add(context, written.name, Symbol::parameter, context.program.parameters, parameter);
}

Result<> set_default(Scratch& scratch, const syntax::Expression& written, Parameter& parameter) {
  KERNPORT_LET(value, scratch.evaluator.value(written));
  if (!value.is_scalar())
    return scratch.typing.text().error(
        written.at,
        "a parameter is a scalar, not {}; list several in a constant, as in 'const g = [gx, gy]'",
        describe(value.dimensions()));
  if (value.is_bool())
    if (const Node node = scratch.graph[value.typed()->expr]; node.op == Op::constant)
      value.form = Literal(node.payload != 0 ? 1 : 0);
  if (value.literal() == nullptr)
    return scratch.typing.text().error(
        written.at, "the default of {} must be made of literals and exact arithmetic alone",
        quote(parameter.name));

  const Type type = parameter.type.value_or(Type::f64);
  KERNPORT_TRY(scratch.typing.assign(value, type, parameter.name));
  parameter.bits = value.literal()->bits(type);
  return {};
}

}  // namespace

Result<> declare(Context& context, const syntax::File& file) {
  Scratch scratch(context);
  for (const syntax::Parameter& parameter : file.parameters)
    KERNPORT_TRY(declare_parameter(context, parameter));
  KERNPORT_TRY(FieldDeclarer(context, scratch.evaluator).declare(file));
  KERNPORT_TRY(declare_totals(context));
  for (std::size_t at = 0; at < file.parameters.size(); ++at)
    KERNPORT_TRY(set_default(scratch, file.parameters[at].value, context.program.parameters[at]));
  return {};
}

}  // namespace kernport::codegen::language
