#include "codegen/language/meaning/expressions/references.hpp"

#include "codegen/language/meaning/builtins/forms.hpp"
#include "codegen/language/meaning/values/integers.hpp"

namespace kernport::codegen::language {
namespace {

Result<> check_parentheses(const Context& context, const Field& field, const Reference& reference) {
  const syntax::Name name = reference.name;
  if (field.components == 0)
    return context.text.error(name.at, "the {} {} has no components{}",
                              field.is_array ? "array" : "field", quote(name.text),
                              is_built_in(name.text) ? ", and it hides the built-in of that name"
                              : field.is_array       ? "; indices go in square brackets"
                                                     : "; offsets go in square brackets");
  if (reference.parentheses.empty())
    return context.text.error(name.at, "{} takes one component, not 0", quote(name.text));
  return {};
}

// Whether it comes from memory, and is not what the kernel has stored there.
bool is_read_of(const Kernel& kernel, const Value& value, const Cell& cell) {
  if (value.typed() == nullptr) return false;
  const Node node = kernel.graph[value.typed()->expr];
  if (node.op != Op::access && node.op != Op::gather) return false;
  const Source& source =
      node.op == Op::gather
          ? kernel.gathered[node.payload]
          : kernel.sources[static_cast<std::size_t>(kernel.accesses[node.payload].source)];
  return source.field == cell.field && source.component == cell.component.value_or(0);
}

}  // namespace

Result<PerAxis<int>> offsets_of(const Context& context, int axes, std::span<const Value> written,
                                syntax::Name whole) {
  PerAxis<int> offsets{};
  const auto count = static_cast<std::size_t>(axes);
  if (!written.empty() && written.size() != count)
    return context.text.error(whole.at, "{} has {}, so it takes {}, not {}", subject_of(whole),
                              count_of(count, "axis", "axes"), count_of(count, "offset", "offsets"),
                              written.size());
  auto axis = static_cast<std::size_t>(context.program.rank - axes);
  for (const Value& value : written) {
    if (value.literal() == nullptr)
      return context.text.error(value.at,
                                "an offset must be made of literal integers alone; for any other "
                                "cell, write at(u, index(0) + i, ...)");
    KERNPORT_LET(offset, literal_between(context, value, "an offset", -max_offset, max_offset));
    offsets[axis++] = offset;
  }
  return offsets;
}

Result<Part> components_of(const Context& context, int field, const Reference& reference) {
  if (reference.called) KERNPORT_TRY(check_parentheses(context, context.field(field), reference));
  return part_of(context, dimensions_of(context.field(field)), reference.parentheses,
                 reference.name, "field");
}

Result<Value> read_field(Typing& typing, Scope& scope, int field, const Reference& reference) {
  Context& context = typing.context();
  const Field& declared = context.field(field);
  if (scope.kernel() == nullptr) return only_in_kernels(context.text, reference.name);
  if (reference.called) KERNPORT_TRY(check_parentheses(context, declared, reference));

  Cell cell{.field = field, .at = reference.name.at};
  if (!declared.is_array && !reference.brackets.empty()) {
    KERNPORT_LET(offset, offsets_of(context, axes_of(context.program, declared.grid),
                                    reference.brackets, reference.name));
    cell.offset = offset;
  }
  const bool is_known = are_literals(reference.parentheses);
  KERNPORT_LET(part, reference.called && is_known ? components_of(context, field, reference)
                                                  : Part{0, dimensions_of(declared)});
  const auto read_one = [&](int position) -> Result<Value> {
    if (declared.components > 0) cell.component = part.first + position;
    if (declared.is_array && !reference.brackets.empty())
      return scope.read_element(typing, cell, reference.brackets);
    KERNPORT_LET(value, scope.read(typing, cell));
    if (!is_read_of(*scope.kernel(), value, cell)) value.stored_field = field;
    return value;
  };
  KERNPORT_LET(value, generate(context, part.dimensions, cell.at, std::cref(read_one)));
  if (is_known) return std::move(value);
  KERNPORT_LET(picked, pick(typing, value, reference.parentheses, reference.name));
  picked.stored_field = value.stored_field;
  return picked;
}

}  // namespace kernport::codegen::language
