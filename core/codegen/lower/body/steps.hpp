// Lowers the steps of a kernel's body, for one cell.
#pragma once

#include "codegen/lower/gather.hpp"

namespace kernport::codegen {

// Where a body keeps its locals, and what its steps are called by those who use their results.
struct Homes {
  explicit Homes(const Frame& frame);

  // By local. A variable whose home is an array has an element for each item of the group.
  std::vector<SymbolId> locals;
  std::vector<std::optional<Expr>> results;  // by step; none if nothing needs it
  std::vector<std::vector<Expr>> early;      // by step: values to compute before it
};

// Arrays hold bools as i32.
constexpr Type element_type(Type type) { return type == Type::boolean ? Type::i32 : type; }
Value load_element(Writer& writer, SymbolId array, Value index, Type type);
void store_element(Writer& writer, SymbolId array, Value index, Value value);

// Variables start at zero.
void declare_variable(const Frame& frame, Homes& homes, int which);
void declare_variables(const Frame& frame, Homes& homes);

class StepWriter {
 public:
  // `item` is the cell's number in its group, if the kernel has one.
  StepWriter(const Frame& frame, const Homes& homes, Evaluation& values, Value item = {})
      : frame_(frame), writer_(frame.writer()), homes_(homes), values_(values), item_(item) {}

  // Any step but a barrier or a shuffle.
  void write(std::size_t which);

 private:
  std::optional<Value> perform(const Step& step, bool is_needed);
  Value open_loop(const Step& step);
  void assign(int variable, Value value);
  Value fetch(int variable);
  Value load(const Step& step);
  void store(const Step& step);
  std::optional<Value> update(const Step& step, bool is_needed);
  Location location(const Step& step);

  const Frame& frame_;
  Writer& writer_;
  const Homes& homes_;
  Evaluation& values_;
  Value item_;
};

// The whole body of a kernel that has no group. What follows it finds its results in the values.
Evaluation write_body(const Frame& frame, const Cells& cells);

}  // namespace kernport::codegen
