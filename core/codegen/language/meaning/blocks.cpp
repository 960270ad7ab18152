#include "codegen/language/meaning/blocks.hpp"

#include <map>
#include <numeric>

#include "codegen/language/meaning/integers.hpp"
#include "codegen/language/meaning/kernels.hpp"
#include "codegen/language/meaning/scalar_statements.hpp"
#include "codegen/language/suggest.hpp"

namespace kernport::codegen::language {
namespace {

std::string declared_type(const Field& field, int rank) {
  const std::string components = field.components > 0 ? fmt::format("({})", field.components) : "";
  return fmt::format("{}[{}]{}", name_of(field.type), rank, components);
}

// The same for calls that differ only in spaces and in the order of their arguments.
std::string spelling_of(const Text& text, const syntax::Call& call) {
  std::set<std::string> arguments;
  for (const auto& [name, value] : call.arguments) {
    std::string spelling(name.text);
    for (const syntax::Term& term : value.terms)
      spelling += fmt::format(" {} {} {} {} {} {}", term.token.spelling(text), +term.kind,
                              term.called, term.offsets, term.arguments, term.body);
    arguments.insert(spelling + ',');
  }
  return std::accumulate(arguments.begin(), arguments.end(), std::string(call.kernel.text) + '(');
}

class BlockTranslator {
 public:
  explicit BlockTranslator(Context& context) : context_(context), scalars_(context) {}

  Result<> name_kernels(const std::vector<syntax::Kernel>& kernels) {
    for (const syntax::Kernel& kernel : kernels) {
      const auto [earlier, is_new] = kernels_.try_emplace(kernel.name.text, kernels_.size());
      if (!is_new)
        return context_.name_taken(kernel.name, "a kernel", kernels[earlier->second].name.at);
    }
    return {};
  }

  Result<> add(const std::vector<syntax::Action>& actions,
               const std::optional<syntax::Expression>& condition, Block& block) {
    std::vector<const syntax::ScalarStatement*> neighbours;
    for (const auto& [form] : actions) {
      if (const auto* statement = std::get_if<syntax::ScalarStatement>(&form)) {
        neighbours.push_back(statement);
        continue;
      }
      KERNPORT_TRY(scalars_.add(std::exchange(neighbours, {}), block));
      if (const auto* call = std::get_if<syntax::Call>(&form))
        KERNPORT_TRY(syntax::append(block, translate(*call)));
      else if (const auto* swap = std::get_if<syntax::Swap>(&form))
        KERNPORT_TRY(syntax::append(block, translate(*swap)));
      else
        KERNPORT_TRY(add(std::get<syntax::Loop>(form), block));
    }
    KERNPORT_TRY(scalars_.add(neighbours, block));
    return condition ? scalars_.add_exit(*condition, block) : Result<>();
  }

 private:
  Result<> add(const syntax::Loop& written, Block& block) {
    KERNPORT_LET(loop, written.rounds ? counted_loop(*written.rounds) : Loop());
    const std::size_t head = block.size();
    block.emplace_back();
    KERNPORT_TRY(add(written.actions, written.condition, block));
    loop.length = static_cast<int>(block.size() - head - 1);
    block[head] = loop;
    return {};
  }

  Result<Loop> counted_loop(const syntax::Expression& rounds) {
    Scratch scratch(context_);
    KERNPORT_LET(value, scratch.evaluator.value(rounds));
    if (const Typed* typed = value.typed(); typed && is_integer(typed->type))
      if (const Node node = scratch.graph[typed->expr]; node.op == Op::parameter)
        return Loop{.parameter = static_cast<int>(node.payload)};
    if (value.literal() == nullptr || value.is_float())
      return context_.text.error(rounds.at,
                                 "the number of rounds must be a literal integer or an integer "
                                 "parameter, such as 'param rounds : i32 = 3'");
    KERNPORT_LET(count, literal_integer(context_, value, "the number of rounds"));
    if (count < 0) return context_.text.error(rounds.at, "the number of rounds cannot be negative");
    return Loop{.rounds = count};
  }

  Result<Call> translate(const syntax::Call& written) {
    const syntax::Name name = written.kernel;
    const auto found = kernels_.find(name.text);
    if (found == kernels_.end()) {
      std::vector<std::string_view> known;
      for (const auto& [declared, position] : kernels_) known.push_back(declared);
      return context_.text.error(name.at, "unknown kernel {}{}", quote(name.text),
                                 did_you_mean(name.text, known));
    }
    KERNPORT_LET(call, written.arguments.empty() ? Call{static_cast<int>(found->second)}
                                                 : call_copy(found->second, written));
    KERNPORT_TRY(scalars_.note_call(call.kernel, name.at));
    return call;
  }

  Result<Call> call_copy(std::size_t kernel, const syntax::Call& written) {
    std::set<std::string_view> names;
    std::vector<Substitution> substitutions;
    for (const auto& [name, value] : written.arguments) {
      if (!names.insert(name.text).second)
        return context_.text.error(name.at, "{} is given twice", quote(name.text));
      substitutions.push_back({name, &value});
    }
    const auto [entry, is_new] = copies_.try_emplace(spelling_of(context_.text, written));
    if (!is_new) return entry->second;
    KERNPORT_LET(copy, copy_kernel(context_, context_.file.kernels[kernel], substitutions));
    return entry->second = add_made_kernel(context_.program, std::move(copy));
  }

  Result<Swap> translate(const syntax::Swap& swap) const {
    KERNPORT_LET(first, context_.field_named(swap.first));
    KERNPORT_LET(second, context_.field_named(swap.second));
    const Field& a = context_.field(first);
    const Field& b = context_.field(second);
    if (first == second)
      return context_.text.error(swap.second.at, "{} cannot swap with itself", quote(a.name));
    if (a.type != b.type || a.components != b.components)
      return context_.text.error(swap.second.at,
                                 "only fields of one type can swap, but {} is {} and {} is {}",
                                 quote(a.name), declared_type(a, context_.program.rank),
                                 quote(b.name), declared_type(b, context_.program.rank));
    if (a.grid != b.grid)
      return context_.text.error(swap.second.at,
                                 "{} and {} cannot swap, since they do not lie on one grid",
                                 quote(a.name), quote(b.name));
    return Swap{first, second};
  }

  Context& context_;
  ScalarStatements scalars_;
  std::unordered_map<std::string_view, std::size_t> kernels_;
  std::map<std::string, Call> copies_;
};

}  // namespace

Result<> translate_blocks(Context& context, const syntax::File& file) {
  BlockTranslator translator(context);
  KERNPORT_TRY(translator.name_kernels(file.kernels));

  static_assert(Token::init < Token::step && Token::step < Token::finish);
  std::map<Token::Kind, const syntax::Block*> in_order;
  for (const syntax::Block& written : file.blocks) {
    const Token keyword = written.keyword;
    if (const auto [earlier, is_new] = in_order.try_emplace(keyword.kind, &written); !is_new)
      return context.text.error(keyword.at, "there is already one '{}' block, on line {}",
                                keyword.spelling(context.text),
                                context.text.line_of(earlier->second->keyword.at));
  }
  Program& program = context.program;
  for (const auto& [kind, written] : in_order) {
    Block& block = kind == Token::init   ? program.init
                   : kind == Token::step ? program.step
                                         : program.finish;
    KERNPORT_TRY(translator.add(written->actions, written->condition, block));
  }
  if (file.blocks.empty())
    for (int kernel = 0; kernel < std::ssize(file.kernels); ++kernel)
      program.step.emplace_back(Call{kernel});
  return {};
}

}  // namespace kernport::codegen::language
