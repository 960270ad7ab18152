// The rules by which values get their types, as they become nodes of one graph.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>

#include "codegen/language/meaning/context.hpp"
#include "codegen/language/meaning/values/value.hpp"

namespace kernport::codegen::language {

// An operation whose operands and result have one type. Those of Op::entry are the literals of its
// table.
struct Operation {
  Op op;
  std::uint64_t payload = 0;
  std::optional<Expr> lead =
      {};  // a first operand with a type of its own: a condition, a seed or a position
};

// What an operation computes in.
enum class Domain : std::uint8_t { numbers, floats };

// Takes scalars, and refuses anything else.
class Typing {
 public:
  // `default_float` is taken where a float is needed and no operand gives its type.
  Typing(Context& context, Graph& graph, Type default_float)
      : context_(context), graph_(graph), default_float_(default_float) {}

  Context& context() const { return context_; }
  Text& text() const { return context_.text; }
  const Graph& graph() const { return graph_; }

  Expr make(Op op, Type type, std::initializer_list<Expr> operands = {}, std::uint64_t payload = 0);
  Expr make(Op op, Type type, std::span<const Expr> operands, std::uint64_t payload);
  Expr convert(Expr expr, Type type);
  // The literal after a cast to `type`, in widened(type).
  Expr constant(const Literal& literal, Type type);

  // The type in which the operands meet, at `at`, or none if none of them has one.
  Result<std::optional<Type>> common_type(std::span<const Value> operands, Domain domain,
                                          Place at) const;
  // The same, for where the choice cannot wait.
  Result<Type> settled_type(std::span<const Value> operands, Domain domain, Place at) const;

  // In the operands' common type, or weak.
  Result<Value> apply(const Operation& operation, Domain domain, std::span<const Value> operands,
                      Place at);

  // As an operand of an operation in `type`, which is not narrow.
  Result<Expr> operand(const Value& value, Type type);
  // In the type that it computes in when nothing else has a say.
  Result<Typed> settle(const Value& value, Domain domain = Domain::numbers);
  // As `type(value)`. The node has `type` itself, even if that is narrow.
  Result<Expr> cast(const Value& value, Type type);
  // As a cast, but refuses what would silently change the meaning. `holder` has the type.
  Result<Expr> assign(const Value& value, Type type, std::string_view holder);
  // What a cast or an assignment gave, ready to compute with.
  Typed widen(Expr expr);

  // What `apply` was given.
  std::pair<Operation, std::vector<Value>> recipe_of(Weak weak) const;
  // A node that the value has become, if any.
  std::optional<Expr> node_of(const Value& value) const;

 private:
  // How to build a weak value, and what it has become in each type.
  struct Recipe {
    Operation operation;
    std::vector<Value> operands;
    std::array<std::optional<Expr>, 6> built = {};
  };

  Result<> require_scalar(const Value& value) const;
  std::optional<Expr>& built(Weak weak, Type type);
  Result<Expr> build(Weak weak, Type type);
  Result<Expr> build(const Operation& operation, std::span<const Value> operands, Type type);
  Result<Expr> build_entry(Expr position, std::span<const Value> literals, Type type);
  Result<> check_fit(const Literal& literal, Type type, Place at) const;

  Context& context_;
  Graph& graph_;
  Type default_float_;
  std::vector<Recipe> recipes_;
  std::map<std::pair<Type, std::vector<std::uint64_t>>, std::size_t> tables_;  // of the program
};

// The default float of code that touches fields of these types.
Type default_float_for(std::span<const Type> field_types);

}  // namespace kernport::codegen::language
