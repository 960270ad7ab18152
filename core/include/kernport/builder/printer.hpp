// Prints recorded nodes as lines of kernel text, with no recursion.
#pragma once

#include <algorithm>
#include <kernport/builder/node.hpp>
#include <kernport/result.hpp>
#include <set>
#include <unordered_map>

namespace kernport::build::detail {

inline Failure refuse(std::string message) {
  return Failure(Error{Status::bad_input, std::move(message)});
}

// The names that a program declares.
struct Names {
  std::set<std::string> all;
  std::set<std::string> values;  // those that hide built-ins in expressions
};

// Whether an operand needs brackets, unless it has a name. They keep the order of every operation:
// a + (b + c) is not a + b + c.
inline bool needs_brackets(const Node& node, std::size_t at) {
  const Precedence inner = node.operands[at]->precedence;
  if (node.form == Node::pattern)
    return at == 0 && node.text.size() > 1 && node.text[0] == '$' &&
           (node.text[1] == '[' || node.text[1] == '(') && inner != Precedence::atom;
  if (inner != node.precedence) return inner < node.precedence;
  const bool chains_from_left = node.form == Node::infix &&
                                node.precedence != Precedence::comparison &&
                                node.precedence != Precedence::power;
  return at > 0 || !chains_from_left;
}

// Prints one declaration, or the lines of one kernel, to the end of `out`.
class Printer {
 public:
  Printer(const Origin& origin, const Names& names, std::string& out)
      : origin_(origin), names_(names), out_(out) {}

  // Adds the nodes of a line that no earlier one has to `nodes`, operands first.
  Result<> survey(const Node* line) {
    std::vector<std::pair<const Node*, bool>> pending = {{line, false}};
    while (!pending.empty()) {
      const auto [node, operands_listed] = pending.back();
      pending.pop_back();
      if (operands_listed) {
        nodes_.push_back(node);
        continue;
      }
      KERNPORT_TRY(check_use(node));
      if (++uses_[node] > 1) continue;
      pending.emplace_back(node, true);
      for (auto operand = node->operands.rbegin(); operand != node->operands.rend(); ++operand)
        pending.emplace_back(operand->get(), false);
    }
    return {};
  }

  const std::vector<const Node*>& nodes() const { return nodes_; }
  int uses(const Node* node) const { return uses_.contains(node) ? uses_.at(node) : 0; }

  Result<> line(int depth, const Node& text) { return print(std::string(2 * depth, ' '), text); }

  // From here on, `named` is printed as a name for this value.
  Result<> let(int depth, const Node& named, const Node& value) {
    std::string name = fresh_name();
    KERNPORT_TRY(print(std::string(2 * depth, ' ') + "let " + name + " = ", value));
    given_names_[&named] = std::move(name);
    return {};
  }

 private:
  static constexpr std::size_t wrap_column = 90;
  static constexpr std::size_t max_text_bytes = 16 << 20;

  // A node that is being printed.
  struct Open {
    const Node* node;
    std::size_t operands_begun = 0;
    std::size_t letters_done = 0;  // of a pattern
  };

  Result<> check_use(const Node* node) const {
    if (!node) return refuse("an Expr is used before it has a value");
    if (node->origin && node->origin.get() != &origin_)
      return refuse("'" + node->text + "' belongs to another builder");
    if (names_.values.contains(node->built_in))
      return refuse("the built-in '" + node->built_in +
                    "' is hidden by a declaration of that name; rename it");
    return {};
  }

  std::string fresh_name() {
    std::string name;
    do {
      name = 't' + std::to_string(++name_count_);
    } while (names_.all.contains(name));
    return name;
  }

  Result<> print(const std::string& head, const Node& value) {
    line_start_ = out_.size();
    out_ += head;
    std::vector<Open> open = {{&value}};
    while (!open.empty()) {
      if (out_.size() > max_text_bytes) return refuse("the kernel text would exceed 16 MiB");
      const Node* node = open.back().node;
      if (node->form == Node::local && !given_names_.contains(node))
        given_names_[node] = fresh_name();
      if (const auto name = given_names_.find(node); name != given_names_.end()) {
        out_ += name->second;
        open.pop_back();
        continue;
      }
      before_operand(open.back());
      if (const std::size_t at = open.back().operands_begun++; at < node->operands.size())
        open.push_back({node->operands[at].get()});
      else
        open.pop_back();
    }
    out_ += '\n';
    return {};
  }

  // Prints what comes before the next operand, or after the last.
  void before_operand(Open& open) {
    const Node& node = *open.node;
    const std::size_t at = open.operands_begun;
    const auto bracketed = [&](std::size_t which) {
      return !given_names_.contains(node.operands[which].get()) && needs_brackets(node, which);
    };
    if (at > 0 && bracketed(at - 1)) out_ += ')';
    if (node.form == Node::pattern) {
      const std::size_t slot = std::min(node.text.find('$', open.letters_done), node.text.size());
      out_.append(node.text, open.letters_done, slot - open.letters_done);
      open.letters_done = slot + 1;
    } else if (node.form == Node::infix) {
      if (at == 1) spaced(node.text);
    } else if (at == 0) {
      out_ += node.text;
    }
    if (at < node.operands.size() && bracketed(at)) out_ += '(';
  }

  // A statement goes on after an operator, so that is where long lines break.
  void spaced(const std::string& symbol) {
    ((out_ += ' ') += symbol) += ' ';
    if (out_.size() - line_start_ < wrap_column) return;
    out_.back() = '\n';
    line_start_ = out_.size();
    out_ += "    ";
  }

  const Origin& origin_;
  const Names& names_;
  std::string& out_;
  std::vector<const Node*> nodes_;
  std::unordered_map<const Node*, int> uses_;
  std::unordered_map<const Node*, std::string> given_names_;
  std::size_t line_start_ = 0;
  int name_count_ = 0;
};

}  // namespace kernport::build::detail
