// Integers that must be known from the text: ranks, axes, offsets, components and slices.
#pragma once

#include "codegen/language/meaning/context.hpp"
#include "codegen/language/meaning/values/value.hpp"

namespace kernport::codegen::language {

// `what` starts the message: "an offset". Held to the range of i64.
Result<std::int64_t> literal_integer(const Context& context, const Value& value,
                                     std::string_view what);

Result<int> literal_between(const Context& context, const Value& value, std::string_view what,
                            int least, int most);

Result<int> literal_axis(const Context& context, const Value& value);

}  // namespace kernport::codegen::language
