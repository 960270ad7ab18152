// What `init`, `step` and `finish` list. Only calls compute: the rest is done by the host.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "codegen/ir/type.hpp"

namespace kernport::codegen {

struct Call {
  int kernel = 0;
};

struct Swap {
  int first = 0;  // two fields of one type, one grid and one number of components
  int second = 0;
};

// Runs the actions that follow it, `length` of them, again and again. Bodies stand flat in their
// block, so a pass over the block meets every call and swap.
struct Loop {
  int length = 0;
  std::optional<std::uint64_t> rounds;  // none: until an Exit ends it, or as the parameter says
  std::optional<int> parameter;         // of an integer type. None are run if it is negative
};

// What a condition came to, as an i32.
enum class Verdict : std::uint8_t { go_on, met, not_a_number };

// The last action of a loop's body, or of `step`. It ends the loop or the steps once it is met.
struct Exit {
  int total = 0;      // to which the call just before it has published a Verdict
  std::string place;  // file:line:column
};

// Adds a row to each of these records. The rows lie in totals, one after the other.
struct Append {
  std::vector<int> records;
  int first_total = 0;
};

using Action = std::variant<Call, Swap, Loop, Exit, Append>;
using Block = std::vector<Action>;
using Actions = std::span<const Action>;

// Takes the first action off the list, and with it the body if it is a loop. Returns that body.
inline Actions take_first(Actions& actions) {
  const auto* loop = std::get_if<Loop>(&actions.front());
  const Actions body = actions.subspan(1, loop != nullptr ? loop->length : 0);
  actions = actions.subspan(1 + body.size());
  return body;
}

// The call and the Exit with which a loop's body or `step` ends, or nothing.
inline Actions ending_of(Actions actions) {
  for (Actions rest = actions; !rest.empty(); take_first(rest))
    if (std::holds_alternative<Exit>(rest.front())) return actions.last(2);
  return {};
}

// A table that grows as the program runs.
struct Record {
  std::string name;
  Type type = Type::f64;  // as of a total
  int columns = 0;        // 0 if a row is a scalar

  int width() const { return columns == 0 ? 1 : columns; }
};

}  // namespace kernport::codegen
