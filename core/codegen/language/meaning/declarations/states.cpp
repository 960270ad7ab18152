#include "codegen/language/meaning/declarations/states.hpp"

#include <algorithm>

#include "codegen/language/meaning/expressions/evaluator.hpp"

namespace kernport::codegen::language {
namespace {

Result<Type> type_of_state(const Context& context, const std::optional<syntax::Name>& written) {
  if (!written) return default_float_of(context.program);
  constexpr std::array types = {Type::f32, Type::f64, Type::i32, Type::i64, Type::u32, Type::u64};
  std::array<std::string_view, types.size()> names;
  std::ranges::transform(types, names.begin(), name_of);
  if (const auto found = std::ranges::find(names, written->text); found != names.end())
    return types[found - names.begin()];
  return context.text.error(written->at, "a state is f32, f64, i32, i64, u32 or u64, not {}",
                            quote(written->text));
}

Result<std::uint64_t> initial_bits(Context& context, const syntax::Parameter& state, Type type) {
  Scratch scratch(context);
  KERNPORT_LET(value, scratch.evaluator.value(state.value));
  if (!value.is_scalar())
    return context.text.error(state.value.at, "a state is a scalar, not {}; keep more in an array",
                              describe(value.dimensions()));
  if (value.literal() == nullptr)
    return context.text.error(
        state.value.at,
        "the first value of {} must be made of literals alone; assign anything else in 'init'",
        quote(state.name.text));
  KERNPORT_TRY(scratch.typing.assign(value, type, state.name.text));
  return value.literal()->bits(type);
}

}  // namespace

Result<> declare_states(Context& context) {
  std::vector<Total>& totals = context.program.totals;
  const std::size_t first = totals.size();
  for (const syntax::Parameter& state : context.file.states) {
    KERNPORT_LET(type, type_of_state(context, state.type));
    KERNPORT_TRY(context.add_symbol(state.name, Symbol::total, totals.size(), /*is_state=*/true));
    totals.push_back({std::string(state.name.text), type, 0});
  }
  for (std::size_t at = first; const syntax::Parameter& state : context.file.states) {
    KERNPORT_LET(bits, initial_bits(context, state, totals[at].type));
    totals[at++].initial = bits;
  }
  return {};
}

Type default_float_of(const Program& program) {
  std::vector<Type> types;
  for (const Field& field : program.fields) types.push_back(field.type);
  return default_float_for(types);
}

}  // namespace kernport::codegen::language
