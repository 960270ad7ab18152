#include "codegen/language/meaning/declarations.hpp"

#include <algorithm>

#include "codegen/language/meaning/choice.hpp"
#include "codegen/language/meaning/evaluator.hpp"
#include "codegen/language/meaning/integers.hpp"
#include "codegen/language/meaning/kernels.hpp"

namespace kernport::codegen::language {
namespace {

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

Result<> declare_fields(Context& context, Evaluator& evaluator, const syntax::Fields& fields) {
  Program& program = context.program;
  KERNPORT_LET(type, type_named(context, fields.type));
  KERNPORT_LET(written_rank, evaluator.value(*fields.shape.front()));
  KERNPORT_LET(rank, literal_between(context, written_rank, "the number of axes", 1, max_rank));
  if (!program.fields.empty() && rank != program.rank)
    return context.text.error(fields.shape_at, "all fields share one shape, and {} has {}, not {}",
                              quote(program.fields.front().name),
                              count_of(program.rank, "axis", "axes"), rank);
  program.rank = rank;

  Field field{.type = type};
  if (!fields.components.empty()) {
    KERNPORT_LET(written, evaluator.value(fields.components.front()));
    KERNPORT_LET(count,
                 literal_between(context, written, "the number of components", 1, max_components));
    field.components = count;
  }
  for (const syntax::Name name : fields.names)
    KERNPORT_TRY(add(context, name, Symbol::field, program.fields, field));
  return {};
}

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
  if (file.fields.empty())
    return context.text.error(0, "a program needs at least one field, such as 'field u : f32[2]'");
  Scratch scratch(context);
  for (const syntax::Parameter& parameter : file.parameters)
    KERNPORT_TRY(declare_parameter(context, parameter));
  for (const syntax::Fields& fields : file.fields)
    KERNPORT_TRY(declare_fields(context, scratch.evaluator, fields));
  KERNPORT_TRY(declare_totals(context));
  for (std::size_t at = 0; at < file.parameters.size(); ++at)
    KERNPORT_TRY(set_default(scratch, file.parameters[at].value, context.program.parameters[at]));
  return {};
}

}  // namespace kernport::codegen::language
