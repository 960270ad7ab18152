#include "codegen/language/meaning/statements/run.hpp"

namespace kernport::codegen::language {

Result<> run_block(Frame& frame, const syntax::Statements& statements, Place at) {
  Context& context = frame.context();
  if (context.open_blocks > max_nesting)
    return context.text.error(
        at, "blocks and calls are nested more than {} deep, which is the limit", max_nesting);
  ++context.open_blocks;
  ++context.operations.evaluated;
  Result<> done = frame.scoped([&]() -> Result<> {
    for (const syntax::Statement& statement : statements) {
      if (frame.flow.has_ended()) break;
      KERNPORT_TRY(std::visit([&](const auto& any) { return run(frame, any, statement.at); },
                              statement.form));
      // Else a statement with no operator could be unrolled for nothing.
      if (context.open_blocks > 1) ++context.operations.evaluated;
    }
    return context.check_operations(at);
  });
  --context.open_blocks;
  return done;
}

Result<> require_kernel(const Frame& frame, std::string_view what, Place at) {
  if (frame.function == nullptr) return {};
  return frame.context().text.error(
      at, "a function only gives a value, so it cannot {}; do that in the kernel", what);
}

Result<Type> type_of_local(const Frame& frame, syntax::Name written) {
  if (const std::optional<Type> type = find_type(written.text)) return *type;
  return frame.context().text.error(
      written.at, "unknown type {}; types are such as f32, i64 or bool", quote(written.text));
}

}  // namespace kernport::codegen::language
