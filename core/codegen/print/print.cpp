#include "codegen/print/print.hpp"

#include "codegen/print/expressions.hpp"
#include "support/fail.hpp"

namespace kernport::codegen {
namespace {

class FunctionPrinter {
 public:
  FunctionPrinter(const Function& function, Speller& speller, std::string& out)
      : function_(function),
        speller_(speller),
        out_(out),
        expressions_(function, speller, [this](std::string_view text) { line(text); }) {}

  void print(const std::string& entry) {
    std::string parameters;
    std::vector<std::string> unpacking;
    for (const auto& [argument, id] : function_.parameters) {
      const Symbol& symbol = function_.symbols[position(id)];
      constexpr std::array keys = {"scalar", "input", "output", "aliased", "texture"};
      const std::string text = spell(std::string("parameter.") + keys[symbol.kind], symbol,
                                     {{"name", expressions_.introduce(id)},
                                      {"position", {std::to_string(unpacking.size())}},
                                      {"axes", {std::to_string(argument.axis)}}});
      parameters += (parameters.empty() ? "\n    " : ",\n    ") + text;
      unpacking.push_back(text);
    }

    if (const auto hint = speller_.dialect().find("huge"); function_.is_huge && !hint.empty())
      line(hint);
    const std::string_view head = speller_.dialect().find("kernel");
    open(speller_
             .fill(head, {"kernel"},
                   {{"name", {entry}},
                    {"parameters", {parameters}},
                    {"items", {std::to_string(function_.group_items)}},
                    {"resident", {std::to_string(function_.resident_groups)}}})
             .text);
    if (head.find("$parameters") == std::string_view::npos)
      for (const std::string& text : unpacking) line(text);
    declare_arrays();
    for (const Statement& statement : function_.body) print(statement);
    close("end");
  }

 private:
  void declare_arrays() {
    int offset = 0;
    for (std::uint32_t at = 0; at < function_.symbols.size(); ++at) {
      const Symbol& symbol = function_.symbols[at];
      if (symbol.kind == Symbol::table) declare_table(SymbolId{at});
      if (symbol.kind != Symbol::shared && symbol.kind != Symbol::array) continue;
      const bool is_carved = symbol.kind == Symbol::shared && function_.carved_bytes > 0;
      line(spell(key_for(symbol, is_carved ? "carve" : "declare"), symbol,
                 {{"name", expressions_.introduce(SymbolId{at})},
                  {"size", {std::to_string(symbol.size)}},
                  {"offset", {std::to_string(offset)}}}));
      if (is_carved) offset += static_cast<int>(bytes_of(symbol));
    }
  }

  void declare_table(SymbolId id) {
    const Symbol& table = function_.symbols[position(id)];
    std::string all;
    for (std::size_t at = 0; at < table.entries.size(); ++at)
      all.append(at == 0       ? ""
                 : at % 8 == 0 ? ",\n      "
                               : ", ")
          .append(speller_.literal(table.type, table.entries[at]).text);
    line(spell("table.declare", table,
               {{"name", expressions_.introduce(id)},
                {"size", {std::to_string(table.size)}},
                {"all", {all}}}));
  }

  void print(const Statement& statement) {
    switch (statement.kind) {
      case Statement::evaluate: return expressions_.define(statement.operands[0]);
      case Statement::declare:
      case Statement::assign: return print_assignment(statement);
      case Statement::store:
      case Statement::stream: return print_store(statement);
      case Statement::prefetch:
        return line(spell("prefetch", symbol_in(statement),
                          {{"buffer", expressions_.name_of(statement.symbol)},
                           {"index", operand(statement, 0)}}));
      case Statement::atomic: return print_atomic(statement);
      case Statement::loop: return print_loop(statement);
      case Statement::forever: return open(speller_.form({"loop"}, {}).text);
      case Statement::leave: return line(speller_.form({"break"}, {}).text);
      case Statement::when: return open(speller_.form({"if"}, {{"0", operand(statement, 0)}}).text);
      case Statement::otherwise:
        close("else");
        expressions_.open_scope();
        ++depth_;
        return;
      case Statement::end: return close("end");
      case Statement::barrier: return line(speller_.form({"barrier"}, {}).text);
      case Statement::subgroup_barrier: return line(speller_.form({"subgroup.barrier"}, {}).text);
      case Statement::fence: return line(speller_.form({"fence"}, {}).text);
      case Statement::comment:
        return line(speller_.form({"comment"}, {{"0", {statement.text}}}).text);
    }
  }

  void print_assignment(const Statement& statement) {
    const Code value = operand(statement, 0);
    const bool declares = statement.kind == Statement::declare;
    const Code name = declares ? expressions_.introduce(statement.symbol)
                               : expressions_.name_of(statement.symbol);
    line(spell(declares ? "variable" : "assign", symbol_in(statement),
               {{"name", name}, {"0", value}}));
  }

  void print_store(const Statement& statement) {
    const Code value = operand(statement, 1);
    const Code index = operand(statement, 0);
    const Node stored = function_.graph[statement.operands[1]];
    const Speller::Parts parts = {
        {"buffer", expressions_.name_of(statement.symbol)}, {"index", index}, {"0", value}};
    if (const Symbol& symbol = symbol_in(statement); !is_buffer(symbol))
      return line(spell(key_for(symbol, "store"), symbol, parts));
    const std::string_view key = statement.kind == Statement::stream ? "stream" : "store";
    line(speller_.form({key, stored.type, stored.lanes}, parts).text);
  }

  void print_atomic(const Statement& statement) {
    Speller::Parts parts = {{"buffer", expressions_.name_of(statement.symbol)},
                            {"index", operand(statement, 0)},
                            {"0", operand(statement, 1)}};
    if (statement.operands.size() > 2) parts.emplace_back("1", operand(statement, 2));
    const Symbol& found = function_.symbols[position(statement.found)];
    const Code code = speller_.form({statement.text, found.type}, parts);
    line(spell("let", found, {{"name", expressions_.introduce(statement.found)}, {"0", code}}));
  }

  void print_loop(const Statement& statement) {
    Speller::Parts parts = {{"first", operand(statement, 0)},
                            {"stop", operand(statement, 1)},
                            {"step", operand(statement, 2)}};
    expressions_.open_scope();
    parts.emplace_back("name", expressions_.introduce(statement.symbol));
    line(spell("for", symbol_in(statement), parts));
    ++depth_;
  }

  Code operand(const Statement& statement, int which) {
    return expressions_.code(statement.operands[which]);
  }

  const Symbol& symbol_in(const Statement& statement) const {
    return function_.symbols[position(statement.symbol)];
  }

  // A statement's template is the same for scalars and vectors.
  std::string spell(std::string_view key, const Symbol& symbol, const Speller::Parts& parts) {
    return speller_
        .fill(speller_.dialect().find({key, symbol.type}), {key, symbol.type, symbol.lanes}, parts)
        .text;
  }

  void open(std::string_view text) {
    line(text);
    expressions_.open_scope();
    ++depth_;
  }

  void close(std::string_view key) {
    expressions_.close_scope();
    --depth_;
    line(speller_.form({key}, {}).text);
  }

  void line(std::string_view text) { out_.append(2 * depth_, ' ').append(text).append("\n"); }

  const Function& function_;
  Speller& speller_;
  std::string& out_;
  ExpressionPrinter expressions_;
  std::size_t depth_ = 0;
};

}  // namespace

Result<Printed> print(std::span<const Function> functions, const Dialect& dialect) {
  Speller speller(dialect);
  Names entries;
  Printed printed;
  std::string bodies;
  for (const Function& function : functions) {
    bodies += '\n';
    FunctionPrinter(function, speller, bodies)
        .print(printed.entries.emplace_back(entries.take(function.name)));
  }
  printed.source = std::string(dialect.find("prelude")) + speller.declarations() + bodies;
  if (!speller.complaint().empty())
    return fail(Status::unsupported, "the backend's dialect {}", speller.complaint());
  return printed;
}

}  // namespace kernport::codegen
