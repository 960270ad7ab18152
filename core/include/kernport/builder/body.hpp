// Prints a kernel's statements, with a `let` wherever an Expr has to keep its value.
#pragma once

#include <kernport/builder/printer.hpp>
#include <map>
#include <optional>

namespace kernport::build::detail {

class BodyPrinter {
 public:
  BodyPrinter(const std::vector<Statement>& statements, Printer printer)
      : statements_(statements), printer_(std::move(printer)), lines_(statements.size()) {}

  Result<> print() {
    for (const Statement& statement : statements_)
      KERNPORT_TRY(printer_.survey(statement.line.get()));
    outline();
    for (const Node* node : printer_.nodes()) decide_name(*node);
    for (auto node = printer_.nodes().rbegin(); node != printer_.nodes().rend(); ++node)
      KERNPORT_TRY(place(**node));

    for (std::size_t at = 0; at < statements_.size(); ++at) {
      const auto& [text, role, stored, result, time, draws] = statements_[at];
      const Line& line = lines_[at];
      for (auto node = line.lets.rbegin(); node != line.lets.rend(); ++node)
        KERNPORT_TRY(printer_.let(line.depth, **node, **node));
      const bool leaves = role == Statement::closes || role == Statement::opens_else;
      KERNPORT_TRY(printer_.uses(result.get()) > 0 ? printer_.let(line.depth, *result, *text)
                                                   : printer_.line(line.depth - leaves, *text));
    }
    return {};
  }

 private:
  static constexpr int max_nesting = 32;

  // Each position below is that of a statement.
  struct Block {
    std::size_t start;  // of the `if` for an `else`
    std::size_t end = 0;
    bool loops = false;
  };

  // The block and depth are those of a `let` just before the statement.
  struct Line {
    std::optional<std::size_t> block;
    int depth = 1;
    std::vector<const Node*> lets;  // the last first
  };

  struct Facts {
    bool named = false;
    int nesting = 0;
    std::size_t first_use = SIZE_MAX;
    std::size_t last_use = 0;

    void use(std::size_t first, std::size_t last) {
      first_use = std::min(first_use, first);
      last_use = std::max(last_use, last);
    }
  };

  void outline() {
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < statements_.size(); ++at) {
      const Statement& statement = statements_[at];
      facts_[statement.line.get()].use(at, at);
      stores_[statement.stored].push_back(at);
      if (!open.empty()) lines_[at].block = open.back();
      lines_[at].depth += static_cast<int>(open.size());

      std::size_t start = at;
      if (statement.role == Statement::closes || statement.role == Statement::opens_else) {
        start = blocks_[open.back()].start;
        blocks_[open.back()].end = at;
        open.pop_back();
      }
      if (statement.role == Statement::plain || statement.role == Statement::closes) continue;
      open.push_back(blocks_.size());
      blocks_.push_back({start, statements_.size(), statement.role == Statement::opens_loop});
    }
  }

  const Block* block_around(std::size_t at) const {
    return lines_[at].block ? &blocks_[*lines_[at].block] : nullptr;
  }

  // What is shared or too deep gets a name. Its operands have been asked already.
  void decide_name(const Node& node) {
    Facts& facts = facts_[&node];
    for (std::size_t at = 0; at < node.operands.size(); ++at) {
      const Facts& operand = facts_[node.operands[at].get()];
      const bool flat = node.form == Node::infix && at == 0 && !needs_brackets(node, at);
      if (!operand.named) facts.nesting = std::max(facts.nesting, operand.nesting + (flat ? 0 : 1));
    }
    const bool is_line = facts.first_use != SIZE_MAX;
    const bool is_worth_it = printer_.uses(&node) > 1 && computes(node);
    facts.named = !is_line && (is_worth_it || facts.nesting >= max_nesting);
  }

  // Not a number, a name or a plain read.
  static bool computes(const Node& node) {
    if (!node.built_in.empty()) return node.text != node.built_in;
    if (node.place.empty()) return !node.operands.empty() || node.text.starts_with('[');
    return std::ranges::any_of(
        node.operands, [](const NodePointer& operand) { return operand->form != Node::local; });
  }

  // Decides where the node is computed. All its users have their places already.
  Result<> place(const Node& node) {
    Facts facts = facts_[&node];
    std::size_t at = facts.first_use;
    for (const Block* block = nullptr; (block = block_around(at)) && block->end < facts.last_use;)
      at = block->start;

    if (!node.place.empty()) {
      const auto made = static_cast<std::size_t>(
          std::ranges::lower_bound(statements_, node.time, {}, &Statement::time) -
          statements_.begin());
      const Block* block = block_around(made);
      if (at < made || (block && block->end < facts.last_use))
        return refuse("an Expr that was made in a block is used after it: store it to a var");
      if (is_overwritten(node.place, made, facts.last_use)) {
        facts.named = true;
        at = made;
      }
    }
    // In a loop that began after it, it would be drawn again in each round.
    for (const Block* block = block_around(at); block && node.draw > 0;
         block = block_around(block->start)) {
      if (!block->loops || statements_[block->start].draws < node.draw) continue;
      facts.named = true;
      at = block->start;
    }
    if (facts.named) lines_[at].lets.push_back(&node);
    for (const NodePointer& operand : node.operands)
      facts_[operand.get()].use(facts.named ? at : facts.first_use,
                                facts.named ? at : facts.last_use);
    return {};
  }

  bool is_overwritten(const std::string& place, std::size_t made, std::size_t used) {
    // A loop comes back to the use after all its stores.
    for (const Block* block = block_around(used); block && block->start >= made;
         block = block_around(block->start))
      if (block->loops) used = block->end;
    const auto stores_between = [&](const std::vector<std::size_t>& stores) {
      const auto next = std::ranges::lower_bound(stores, made);
      return next != stores.end() && *next < used;
    };
    return stores_between(stores_[place]) || stores_between(stores_[any_place]);
  }

  const std::vector<Statement>& statements_;
  Printer printer_;
  std::vector<Line> lines_;
  std::vector<Block> blocks_;
  std::unordered_map<const Node*, Facts> facts_;
  std::map<std::string, std::vector<std::size_t>> stores_;  // for each place
};

}  // namespace kernport::build::detail
