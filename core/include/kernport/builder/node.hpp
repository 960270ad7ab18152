// What the builder records: a graph of pieces of kernel text, and the statements that use it.
#pragma once

#include <atomic>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kernport::build::detail {

// How tightly a piece of text holds together, from the loosest, as in Python.
enum class Precedence {
  either,
  both,
  negation,
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product,
  sign,
  power,
  atom
};

// Shared by a builder and the names that it hands out. It tells whose they are, and whether a
// field was read before or after a statement.
struct Origin {
  std::uint64_t statement_count = 0;
};

// Tells whether a random number was drawn before a loop began. Draws know no builder.
inline std::atomic<std::uint64_t> draw_count = 0;

struct Node;
using NodePointer = std::shared_ptr<Node>;  // null for an expression that was given no value

struct Node {
  enum Form {
    pattern,  // text with a `$` for each operand, such as "min($, $)" or "$[1,0]"
    number,
    prefix,
    infix,
    local,  // of a kernel. The printer gives it a name
  };

  Form form = pattern;
  Precedence precedence = Precedence::atom;
  std::string text = {};
  std::vector<NodePointer> operands = {};
  std::string built_in = {};                  // which it names, if any
  std::shared_ptr<const Origin> origin = {};  // if it names what a builder declared
  std::string place = {};                     // which it reads, if any
  std::uint64_t time = 0;                     // of a read: the statements before it
  std::uint64_t draw = 0;                     // of a random number: which it is, from 1
};

// Frees in a loop, since a long sum is a chain far deeper than the stack.
inline void destroy(Node* node) noexcept {
  std::vector<NodePointer> orphans = std::move(node->operands);
  delete node;
  while (!orphans.empty()) {
    const NodePointer last = std::move(orphans.back());
    orphans.pop_back();
    if (last.use_count() != 1) continue;
    for (NodePointer& operand : last->operands) orphans.push_back(std::move(operand));
    last->operands.clear();
  }
}

inline NodePointer make(Node node) { return {new Node(std::move(node)), destroy}; }

inline NodePointer literal(std::string text) {
  const Precedence precedence = text.starts_with('-') ? Precedence::sign : Precedence::atom;
  return make({Node::number, precedence, std::move(text)});
}

// The shortest digits that read back exactly, whatever the locale, and never an integer's.
// Quotients stand for `nan` and `inf`, which a user's name could hide.
inline NodePointer real_literal(double value) {
  if (std::isnan(value)) return literal("(0.0 / 0.0)");
  if (std::isinf(value)) return literal(value > 0 ? "(1.0 / 0.0)" : "(-1.0 / 0.0)");
  char digits[32];
  const std::string text(digits, std::to_chars(digits, digits + sizeof digits, value).ptr);
  return literal(text.find_first_of(".e") == std::string::npos ? text + ".0" : text);
}

// "$, $, $" for three.
inline std::string slots(std::size_t count, const char* separator = ", ") {
  std::string text;
  for (std::size_t at = 0; at < count; ++at) (text += at == 0 ? "" : separator) += '$';
  return text;
}

// One line of a kernel.
struct Statement {
  enum Role { plain, opens_branch, opens_loop, opens_else, closes };

  NodePointer line = {};
  Role role = plain;
  std::string stored = {};  // a place, or `any_place`
  NodePointer result = {};  // a local, which gets a `let` if it is used
  std::uint64_t time = 0;   // the builder's statements before it
  std::uint64_t draws = 0;  // that were made before it
};

inline constexpr const char* any_place = "*";

}  // namespace kernport::build::detail
