// What an expression can see from where it stands, beyond the program's own names.
#pragma once

#include "codegen/language/meaning/values/typing.hpp"

namespace kernport::codegen::language {

// One component of a field, in this cell or a neighbour, as the text names it.
struct Cell {
  int field = 0;
  std::optional<int> component;
  PerAxis<int> offset{};  // for each of the program's axes
  Place at = 0;
  bool as_it_began = false;  // read what it held before the kernel, whatever has been stored

  bool is_neighbour() const { return offset != PerAxis<int>{}; }
};

// As it is, the scope outside every kernel. Kernels and functions override what they have.
class Scope {
 public:
  enum class LocalKind : std::uint8_t { none, value, array };

  Scope() = default;
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  virtual ~Scope() = default;

  // A local name hides every other.
  virtual LocalKind find_local(std::string_view /*name*/) const { return LocalKind::none; }
  virtual std::vector<std::string_view> local_names() const { return {}; }
  // Whether a new name may hide one of the program's.
  virtual bool may_hide() const { return false; }
  // The whole of a value, or an array at what stands in its brackets.
  virtual Result<Value> read_local(Typing& typing, syntax::Name name,
                                   std::span<const Value> indices);

  // The kernel being built, with its grid chosen. The rest is asked only where there is one.
  virtual Kernel* kernel() { return nullptr; }
  // The cell has a component if its field has any.
  virtual Result<Value> read(Typing& typing, const Cell& cell);
  // One component of an array, at what stands in its brackets. The cell has no offset.
  virtual Result<Value> read_element(Typing& typing, const Cell& cell,
                                     std::span<const Value> indices);
  // How many axes its cells have.
  virtual int axes(const Program& program);
  // This cell's, as an i64, along one of the program's axes. Offsets add to it.
  virtual Expr coordinate(Typing& typing, int axis);
  // Asked at each read of a state or a reduction.
  virtual Result<Type> type_of_total(Typing& typing, int total, syntax::Name name);
  virtual Result<Value> read_total(Typing& typing, int total, syntax::Name name);
  // The seed that a draw uses for the one written.
  virtual Result<Value> seed_of_draw(Typing& /*typing*/, const Value& seed) { return seed; }
  // Asked for each draw, so again for one place in a loop, a function or a comprehension.
  virtual std::uint64_t number_random_call(Place /*at*/) { return 0; }
};

Failure only_in_kernels(const Text& text, syntax::Name name, std::string_view remedy = "");

// Those on which its stores, reductions and steps depend.
std::vector<Expr> used_nodes(const Kernel& kernel);

// How many axes a grid has. They are the last of the program's.
int axes_of(const Program& program, int grid);

}  // namespace kernport::codegen::language
