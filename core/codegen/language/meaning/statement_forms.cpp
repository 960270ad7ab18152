#include "codegen/language/meaning/statement_forms.hpp"

namespace kernport::codegen::language {

Forms statement_forms() { return {}; }

Result<Value> call_function(const Invocation& call, const syntax::Function&) {
  return call.typing.text().error(call.name.at, "a function cannot be called here");
}

}  // namespace kernport::codegen::language
