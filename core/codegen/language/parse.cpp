// The stages: syntax/ turns the text into a tree, and meaning/ turns the tree into the IR.
#include "codegen/language/parse.hpp"

#include "codegen/ir/hash.hpp"
#include "codegen/language/meaning/blocks/blocks.hpp"
#include "codegen/language/meaning/declarations/declarations.hpp"
#include "codegen/language/meaning/declarations/states.hpp"
#include "codegen/language/meaning/expressions/evaluator.hpp"
#include "codegen/language/meaning/kernels/kernels.hpp"
#include "codegen/language/syntax/parser.hpp"

namespace kernport::codegen {

namespace {

// They mean nothing until they are used, so they can be named before all else.
Result<> name_definitions(language::Context& context) {
  const language::syntax::File& file = context.file;
  for (std::size_t at = 0; at < file.constants.size(); ++at)
    KERNPORT_TRY(context.add_symbol(file.constants[at].name, language::Symbol::constant, at));
  for (std::size_t at = 0; at < file.functions.size(); ++at)
    KERNPORT_TRY(context.add_symbol(file.functions[at].name, language::Symbol::function, at));
  return {};
}

}  // namespace

Result<Program> parse(std::string_view text, std::string_view file_name) {
  KERNPORT_LET(opened, language::Text::open(text, file_name));
  KERNPORT_LET(file, language::syntax::parse_file(opened));

  language::Context context{opened, file};
  KERNPORT_TRY(name_definitions(context));
  KERNPORT_TRY(language::declare(context, file));
  KERNPORT_TRY(language::declare_states(context));
  KERNPORT_TRY(language::check_constants(context));
  KERNPORT_TRY(language::translate_kernels(context, file));
  KERNPORT_TRY(language::translate_blocks(context, file));
  context.program.warnings = opened.warnings();
  context.program.fingerprint = fnv1a(text);
  context.program.words = std::move(file.words);
  return std::move(context.program);
}

}  // namespace kernport::codegen
