#include "codegen/language/meaning/values/integers.hpp"

#include "codegen/language/meaning/values/vectors.hpp"

namespace kernport::codegen::language {

Result<std::int64_t> literal_integer(const Context& context, const Value& value,
                                     std::string_view what) {
  if (!value.is_scalar())
    return context.text.error(value.at, "{} must be an integer, not {}", what,
                              describe(value.dimensions()));
  if (value.literal() == nullptr)
    return context.text.error(value.at, "{} must be made of literal integers alone", what);
  if (value.is_float())
    return context.text.error(value.at, "{} must be an integer, not a float", what);
  return value.literal()->saturated();
}

Result<int> literal_between(const Context& context, const Value& value, std::string_view what,
                            int least, int most) {
  KERNPORT_LET(number, literal_integer(context, value, what));
  if (number >= least && number <= most) return static_cast<int>(number);
  const std::string range =
      least == most ? std::to_string(least) : fmt::format("from {} to {}", least, most);
  const std::string found = value.literal()->fits(Type::i64) ? fmt::format(", not {}", number) : "";
  return context.text.error(value.at, "{} must be {}{}", what, range, found);
}

Result<int> literal_axis(const Context& context, const Value& value) {
  return literal_between(context, value, "an axis of these fields", 0, context.program.rank - 1);
}

}  // namespace kernport::codegen::language
