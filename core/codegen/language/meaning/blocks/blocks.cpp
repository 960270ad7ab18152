#include "codegen/language/meaning/blocks/blocks.hpp"

#include <map>
#include <set>

#include "codegen/language/limits.hpp"
#include "codegen/language/meaning/blocks/scalar_statements.hpp"
#include "codegen/language/meaning/kernels/kernels.hpp"
#include "codegen/language/meaning/values/integers.hpp"
#include "codegen/language/suggest.hpp"

namespace kernport::codegen::language {
namespace {

// Named blocks that call each other must soon meet the limit on operations, even if they are empty.
constexpr std::size_t operations_per_action = 64;

std::string declared_type(const Field& field, int rank) {
  const std::string components = field.components > 0 ? fmt::format("({})", field.components) : "";
  return fmt::format("{}[{}]{}", name_of(field.type), rank, components);
}

class BlockTranslator {
 public:
  explicit BlockTranslator(Context& context) : context_(context), scalars_(context) {}

  Result<> name_callees(const syntax::File& file) {
    for (int kernel = 0; const syntax::Kernel& written : file.kernels)
      KERNPORT_TRY(add_callee(written.name, {written.name.at, kernel++}));
    for (const syntax::NamedBlock& written : file.named_blocks)
      KERNPORT_TRY(add_callee(written.name, {.at = written.name.at, .block = &written}));
    return {};
  }

  Result<> add(const std::vector<syntax::Action>& actions,
               const std::optional<syntax::Expression>& condition, Substitutions& substitutions,
               Block& block) {
    std::vector<const syntax::ScalarStatement*> neighbours;
    for (const auto& [form] : actions) {
      if (const auto* statement = std::get_if<syntax::ScalarStatement>(&form)) {
        neighbours.push_back(statement);
        continue;
      }
      KERNPORT_TRY(scalars_.add(std::exchange(neighbours, {}), substitutions, block));
      if (const auto* call = std::get_if<syntax::Call>(&form))
        KERNPORT_TRY(add(*call, substitutions, block));
      else if (const auto* swap = std::get_if<syntax::Swap>(&form))
        KERNPORT_TRY(add(*swap, substitutions, block));
      else
        KERNPORT_TRY(add(std::get<syntax::Loop>(form), substitutions, block));
    }
    KERNPORT_TRY(scalars_.add(neighbours, substitutions, block));
    if (!open_blocks_.empty())
      context_.operations.evaluated += operations_per_action * (1 + actions.size());
    return condition ? scalars_.add_exit(*condition, substitutions, block) : Result<>();
  }

  // After all blocks.
  void warn_of_missing_rules() const {
    const auto warn = [&](const Warnings& warnings) {
      for (const auto& [at, message] : warnings) context_.text.warn(at, message);
    };
    for (const auto& [name, callee] : callees_)
      if (callee.runs_as_written && callee.own_warnings) warn(*callee.own_warnings);
    for (const auto& [name, warnings] : context_.missing_rules) warn(warnings);
  }

 private:
  // A kernel, or else a named block.
  struct Callee {
    Place at = 0;
    int kernel = 0;
    const syntax::NamedBlock* block = nullptr;
    std::optional<Names> names = {};  // that the kernel uses, once it has been called
    bool runs_as_written = false;
    std::optional<Warnings> own_warnings = {};  // set aside when it is first copied
  };

  Result<> add_callee(syntax::Name name, const Callee& callee) {
    const auto [earlier, is_new] = callees_.try_emplace(name.text, callee);
    if (is_new) return {};
    return context_.name_taken(name, earlier->second.block != nullptr ? "a block" : "a kernel",
                               earlier->second.at);
  }

  Result<> add(const syntax::Loop& written, Substitutions& substitutions, Block& block) {
    KERNPORT_LET(loop, written.rounds ? counted_loop(*written.rounds, substitutions) : Loop());
    const std::size_t head = block.size();
    block.emplace_back();
    KERNPORT_TRY(nested((written.rounds ? written.rounds : written.condition)->at, [&] {
      return add(written.actions, written.condition, substitutions, block);
    }));
    loop.length = static_cast<int>(block.size() - head - 1);
    block[head] = loop;
    return {};
  }

  Result<> nested(Place at, const std::function<Result<>()>& body) {
    if (++depth_ > max_nesting)
      return context_.text.error(
          at, "loops and blocks are nested more than {} deep, which is the limit", max_nesting);
    KERNPORT_TRY(body());
    --depth_;
    return context_.check_operations(at);
  }

  Result<Loop> counted_loop(const syntax::Expression& rounds, Substitutions& substitutions) {
    constexpr std::string_view wanted =
        "the number of rounds must be a literal integer or an integer parameter";
    const Names names = names_in(context_, rounds);
    if (std::ranges::any_of(names, [&](std::string_view name) {
          return context_.find(name)->kind == Symbol::total;
        }))
      return context_.text.error(rounds.at, "{}; for a count on the device, use 'until'", wanted);
    substitutions.use(context_, names);
    Scratch scratch(context_);
    KERNPORT_TRY(substitutions.give_values(scratch.evaluator));
    KERNPORT_LET(value, scratch.evaluator.value(rounds));
    if (const Typed* typed = value.typed(); typed && is_integer(typed->type)) {
      const Node node = scratch.graph[typed->expr];
      if (node.op == Op::parameter) return Loop{.parameter = static_cast<int>(node.payload)};
      // A literal in the place of a typed parameter.
      if (node.op == Op::constant) {
        const bool is_negative =
            is_signed(node.type) && node.payload >> (bits_of(node.type) - 1) != 0;
        return Loop{.rounds = is_negative ? 0 : node.payload};
      }
    }
    if (value.literal() == nullptr || value.is_float())
      return context_.text.error(rounds.at, "{}, such as 'param rounds : i32 = 3'", wanted);
    KERNPORT_LET(count, literal_integer(context_, value, "the number of rounds"));
    if (count < 0) return context_.text.error(rounds.at, "the number of rounds cannot be negative");
    return Loop{.rounds = count};
  }

  Result<> add(const syntax::Call& written, Substitutions& outer, Block& block) {
    const syntax::Name name = written.callee;
    const auto found = callees_.find(name.text);
    if (found == callees_.end()) {
      std::vector<std::string_view> known;
      for (const auto& [declared, callee] : callees_) known.push_back(declared);
      return context_.text.error(name.at, "unknown kernel {}{}", quote(name.text),
                                 did_you_mean(name.text, known));
    }
    KERNPORT_LET(substitutions, outer.within(context_, written));
    if (const syntax::NamedBlock* named = found->second.block)
      return expand(*named, name, substitutions, block);
    KERNPORT_LET(call, call_kernel(found->second, name, substitutions));
    block.emplace_back(call);
    return scalars_.note_call(call.kernel, name.at);
  }

  Result<> expand(const syntax::NamedBlock& named, syntax::Name name, Substitutions& substitutions,
                  Block& block) {
    if (!open_blocks_.insert(&named).second)
      return context_.text.error(
          name.at, "{} calls itself, but a block is expanded at each call; write a loop",
          quote(name.text));
    // Its arguments reach kernels of any grid, and loops, so they cannot depend on a cell.
    Scratch scratch(context_);
    KERNPORT_TRY(substitutions.give_values(scratch.evaluator));
    KERNPORT_TRY(context_.in_call(
        name, nested(name.at, [&] { return add(named.actions, {}, substitutions, block); })));
    open_blocks_.erase(&named);
    return substitutions.refuse_unused(context_, "block " + quote(name.text));
  }

  Result<Call> call_kernel(Callee& callee, syntax::Name name, Substitutions& substitutions) {
    const syntax::Kernel& written = context_.file.kernels[callee.kernel];
    std::string arguments;
    if (!substitutions.empty()) {
      if (!callee.names) callee.names = survey(context_, written).names;
      arguments = substitutions.use(context_, *callee.names);
      KERNPORT_TRY(substitutions.refuse_unused(context_, "kernel " + quote(written.name.text)));
    }
    callee.runs_as_written |= arguments.empty();
    if (arguments.empty()) return Call{callee.kernel};
    if (!callee.own_warnings)
      callee.own_warnings =
          std::exchange(context_.missing_rules[std::string(written.name.text)], {});
    const auto [entry, is_new] = copies_.try_emplace({callee.kernel, arguments});
    if (!is_new) return entry->second;
    KERNPORT_LET(copy, context_.in_call(name, copy_kernel(context_, written, substitutions)));
    return entry->second = add_made_kernel(context_.program, std::move(copy));
  }

  Result<> add(const syntax::Swap& swap, Substitutions& substitutions, Block& block) {
    substitutions.use(context_, {swap.first.text, swap.second.text});
    return substitutions.with_fields(context_,
                                     [&] { return syntax::append(block, translate(swap)); });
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
  std::unordered_map<std::string_view, Callee> callees_;
  std::map<std::pair<int, std::string>, Call> copies_;  // by the kernel and its arguments
  std::set<const syntax::NamedBlock*> open_blocks_;
  int depth_ = 0;
};

}  // namespace

Result<> translate_blocks(Context& context, const syntax::File& file) {
  BlockTranslator translator(context);
  KERNPORT_TRY(translator.name_callees(file));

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
  Substitutions none;
  for (const auto& [kind, written] : in_order) {
    Block& block = kind == Token::init   ? program.init
                   : kind == Token::step ? program.step
                                         : program.finish;
    KERNPORT_TRY(translator.add(written->actions, written->condition, none, block));
  }
  translator.warn_of_missing_rules();
  if (file.blocks.empty())
    for (int kernel = 0; kernel < std::ssize(file.kernels); ++kernel)
      program.step.emplace_back(Call{kernel});
  return {};
}

}  // namespace kernport::codegen::language
