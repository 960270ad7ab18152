// Reads at absolute places, and what else takes the name of a field, an array or a grid.
#pragma once

#include <functional>

#include "codegen/language/meaning/builtins/forms.hpp"

namespace kernport::codegen::language {

Forms shape_forms();

// The field or array that is named first in the call.
Result<int> subject_field(const Invocation& call);
// The call's other arguments as scalars: a vector stands for its components.
std::vector<Value> places_in(const Invocation& call);
// `read` of each component of the field, put together.
Result<Value> for_components(const Invocation& call, int field,
                             const std::function<Result<Value>(const Cell&)>& read);

// An i64 for each axis of the cell's field.
Result<std::vector<Expr>> indices_of(Typing& typing, const Cell& cell,
                                     std::span<const Value> indices);
// The position of the cell's component in the kernel's `gathered`, which gains it if it is new.
int gathered_source(Context& context, Kernel& kernel, const Cell& cell);
// One component of an array, at what stands in its brackets.
Result<Value> read_array(Typing& typing, Kernel& kernel, const Cell& cell,
                         std::span<const Value> indices);

}  // namespace kernport::codegen::language
