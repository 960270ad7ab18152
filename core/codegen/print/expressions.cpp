#include "codegen/print/expressions.hpp"

#include <fmt/core.h>

#include "codegen/ir/functions.hpp"

namespace kernport::codegen {
namespace {

// Keeps lines readable, and nesting within what compilers take.
constexpr std::size_t longest_inline = 72;

constexpr std::array<std::string_view, 4> operand_keys = {"0", "1", "2", "3"};

std::string count_up(std::uint64_t first, int count) {
  std::string text = std::to_string(first);
  for (int at = 1; at < count; ++at) text += fmt::format(", {}", first + at);
  return text;
}

}  // namespace

ExpressionPrinter::ExpressionPrinter(const Function& function, Speller& speller,
                                     std::function<void(std::string_view)> write_line)
    : function_(function),
      graph_(function.graph),
      speller_(speller),
      write_line_(std::move(write_line)),
      symbols_(function.symbols.size()),
      uses_(graph_.size()),
      codes_(graph_.size()) {
  std::vector<Expr> roots;
  for (const Statement& statement : function.body)
    roots.insert(roots.end(), statement.operands.begin(), statement.operands.end());
  for (const Expr root : roots) ++uses_[Graph::position(root)];
  // A lane is written in place, so its vector must not be.
  for (const Expr expr : graph_.reachable(roots))
    for (const Expr operand : graph_.operands(expr))
      uses_[Graph::position(operand)] += graph_[expr].op == Op::lane ? 2 : 1;
}

Code ExpressionPrinter::code(Expr root) {
  std::vector<Expr> pending = {root};
  while (!pending.empty()) {
    const Expr expr = pending.back();
    const std::size_t before = pending.size();
    if (!codes_[Graph::position(expr)]) {
      const auto operands = graph_.operands(expr);
      for (auto operand = operands.rbegin(); operand != operands.rend(); ++operand)
        if (!codes_[Graph::position(*operand)]) pending.push_back(*operand);
      if (pending.size() == before) print_node(expr);
    }
    if (pending.size() == before) pending.pop_back();
  }
  return *codes_[Graph::position(root)];
}

void ExpressionPrinter::define(Expr root) {
  ++uses_[Graph::position(root)];
  code(root);
}

Code ExpressionPrinter::introduce(SymbolId symbol) {
  symbols_[position(symbol)] = names_.take(function_.symbols[position(symbol)].name);
  return name_of(symbol);
}

void ExpressionPrinter::open_scope() { scopes_.push_back({known_.size(), names_.mark()}); }

void ExpressionPrinter::close_scope() {
  for (; known_.size() > scopes_.back().known; known_.pop_back())
    codes_[Graph::position(known_.back())].reset();
  names_.release_since(scopes_.back().names);
  scopes_.pop_back();
}

void ExpressionPrinter::print_node(Expr expr) {
  Code code = spell(expr);
  const auto named = function_.names.find(expr);
  const bool has_name = named != function_.names.end();
  if (!is_trivial(expr) &&
      (has_name || uses_[Graph::position(expr)] > 1 || code.text.size() > longest_inline)) {
    const Node node = graph_[expr];
    const Code name{has_name ? names_.take(named->second) : fmt::format("t{}", temporaries_++)};
    write_line_(speller_
                    .fill(speller_.dialect().find("let"), {"let", node.type, node.lanes},
                          {{"name", name}, {"0", code}})
                    .text);
    code = name;
  }
  codes_[Graph::position(expr)] = std::move(code);
  known_.push_back(expr);
}

Code ExpressionPrinter::spell(Expr expr) {
  const Node node = graph_[expr];
  if (node.op == Op::constant) return speller_.literal(node.type, node.payload);
  if (node.op == Op::symbol) return name_of(symbol_of(node));
  if (node.op == Op::work_item) {
    const bool of_group = node.payload / 4 == static_cast<unsigned>(WorkItem::group_id);
    return speller_.form({of_group ? "group_id" : "item_id", node.type},
                         {{"axis", {std::to_string(node.payload % 4)}},
                          {"xyz", {std::string(1, static_cast<char>('x' + node.payload % 4))}}});
  }

  Speller::Parts parts;
  std::string all;
  const auto operands = graph_.operands(expr);
  for (std::size_t at = 0; at < operands.size(); ++at) {
    const Code& operand = *codes_[Graph::position(operands[at])];
    if (at < operand_keys.size()) parts.emplace_back(operand_keys[at], operand);
    if (node.op == Op::pack || node.op == Op::call)
      all.append(at == 0 ? "" : ", ").append(operand.text);
  }
  if (node.op == Op::read) return spell_read(node, parts);

  const Node first = graph_[operands[0]];
  parts.emplace_back("from", speller_.type(first.type, first.lanes));
  parts.emplace_back("all", Code{std::move(all)});
  if (node.op == Op::call)
    parts.emplace_back("name", Code{std::string(functions[node.payload].name)});
  if (node.op == Op::slide) parts.emplace_back("indices", Code{count_up(node.payload, node.lanes)});
  if (node.op == Op::lane) {
    parts.emplace_back("lane", Code{std::to_string(node.payload)});
    parts.emplace_back("hex", Code{std::string(1, "0123456789abcdef"[node.payload])});
  }
  const int lanes = std::max(node.lanes, first.lanes);
  return speller_.fill(speller_.dialect().find(node.op, node.payload, first.type, node.type, lanes),
                       {key_of(node.op, node.payload), node.type, node.lanes}, parts);
}

Code ExpressionPrinter::spell_read(const Node& node, const Speller::Parts& parts) {
  const SymbolId symbol = symbol_of(node);
  if (parts.empty()) return name_of(symbol);
  const Speller::Parts place = {{"buffer", name_of(symbol)}, {"index", parts[0].second}};
  const Symbol& array = function_.symbols[position(symbol)];
  const std::string key = key_for(array, "load");
  return speller_.fill(speller_.dialect().find({key, node.type, is_buffer(array) ? node.lanes : 1}),
                       {key, node.type, node.lanes}, place);
}

bool ExpressionPrinter::is_trivial(Expr expr) const {
  const Op op = graph_[expr].op;
  return op == Op::constant || op == Op::symbol || op == Op::lane;
}

}  // namespace kernport::codegen
