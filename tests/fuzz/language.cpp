// Kernel text, as far as a checked program.
#include <charconv>

#include "codegen/language/parse.hpp"
#include "codegen/language/unicode.hpp"
#include "fuzz/target.hpp"

namespace kernport::fuzz {
namespace {

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const auto character = codegen::language::first_character(text);
    if (!character.valid) return false;
    text.remove_prefix(character.size);
  }
  return true;
}

// Takes a number from 1 up and a colon.
bool take_position(std::string_view& text) {
  unsigned number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr -
                     text.data());
  if (number == 0 || !text.starts_with(':')) return false;
  text.remove_prefix(1);
  return true;
}

void check_mistake(const Error& error) {
  require_printable_refusal(error);
  require(is_utf8(error.message), "a message is UTF-8", error.message);
  std::string_view rest = error.message;
  rest.remove_prefix(rest.find(':') + 1);
  require(take_position(rest), "a mistake has a line", error.message);
  require(take_position(rest), "a mistake has a column", error.message);
  require(rest.starts_with(" error: "), "a mistake is called an error", error.message);
}

// What the generator takes on trust.
void check_kernel(const codegen::Kernel& kernel, const codegen::Program& program) {
  const auto type_of = [&](codegen::Expr expr) {
    require(codegen::Graph::position(expr) < kernel.graph.size(), "a value is in its graph");
    return kernel.graph[expr].type;
  };
  const auto require_component = [&](int field, int component) {
    require(component >= 0 && component < std::max(program.fields.at(field).components, 1),
            "a field has the components that are used");
  };
  for (const auto* sources : {&kernel.sources, &kernel.gathered})
    for (const codegen::Source& source : *sources)
      require_component(source.field, source.component);
  for (const codegen::Store& store : kernel.stores) {
    require_component(store.field, store.component);
    require(type_of(store.value) == program.fields[store.field].type,
            "a store has its field's type");
  }
  for (const codegen::Reduction& reduction : kernel.reductions)
    require(type_of(reduction.value) == program.totals.at(reduction.total).type,
            "a reduction has its total's type");
  for (std::uint32_t at = 0; at < kernel.graph.size(); ++at)
    for (const codegen::Expr operand : kernel.graph.operands(codegen::Expr{at}))
      require(codegen::Graph::position(operand) < at, "operands come before their users");
}

void fuzz_language(std::string_view input) {
  const Result<codegen::Program> program = codegen::parse(input, "text");
  if (!program) return check_mistake(program.error());

  require(is_utf8(program->warnings), "a warning is UTF-8", program->warnings);
  require(program->rank >= 1 && program->rank <= codegen::max_rank, "the rank is in range");
  for (const codegen::Kernel& kernel : program->kernels) check_kernel(kernel, *program);

  // A checkpoint relies on this. It doubles the time, so only some inputs are tried.
  if (input.size() % 8 != 0) return;
  const Result<codegen::Program> again = codegen::parse(std::string(input) + " # more\n\n", "text");
  require(again && again->words == program->words, "comments and spacing change nothing");
}

}  // namespace
}  // namespace kernport::fuzz

KERNPORT_FUZZ(kernport::fuzz::fuzz_language)
