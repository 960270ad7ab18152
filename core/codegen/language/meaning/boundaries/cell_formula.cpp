#include "codegen/language/meaning/boundaries/cell_formula.hpp"

#include <unordered_map>

namespace kernport::codegen::language {
namespace {

class FormulaScope : public Scope {
 public:
  explicit FormulaScope(Kernel& kernel) : kernel_(kernel) {}

  Kernel* kernel() override { return &kernel_; }

  Result<Value> read(Typing& typing, const language::Cell& cell) override {
    const Field& field = typing.context().field(cell.field);
    if (field.grid != kernel_.grid)
      return typing.text().error(cell.at, "{0} lies on another grid; read it as in at({1}, ...)",
                                 quote(field.name), field.name);
    if (cell.is_neighbour())
      return typing.text().error(
          cell.at, "a boundary reads {} only in the cell that was met, so it takes no offsets",
          quote(field.name));
    kernel_.sources.push_back({cell.field, cell.component.value_or(0)});
    const Expr read = typing.make(Op::access, widened(field.type), {}, kernel_.accesses.size());
    kernel_.accesses.push_back({static_cast<int>(kernel_.accesses.size())});
    return Value{Typed{read, field.type}, cell.at};
  }

  // Kernels get their rules before the types of all reductions are known.
  Result<Type> type_of_total(Typing& typing, int total, syntax::Name name) override {
    if (!typing.context().program.totals[static_cast<std::size_t>(total)].initial)
      return typing.text().error(
          name.at, "a boundary cannot read the reduction {}; assign it to a 'state' first",
          quote(name.text));
    return Scope::type_of_total(typing, total, name);
  }

 private:
  Kernel& kernel_;
};

bool has_any(const Graph& graph, std::initializer_list<Op> wanted) {
  for (std::uint32_t at = 0; at < graph.size(); ++at)
    if (std::ranges::count(wanted, graph[Expr{at}].op) > 0) return true;
  return false;
}

}  // namespace

Result<CellFormula> CellFormula::translate(Context& context, const syntax::Expression& written,
                                           const Field& field, const Conversion& convert) {
  CellFormula formula;
  Kernel& own = formula.own_;
  own.grid = field.grid;
  Typing typing(context, own.graph, default_float_for({&field.type, 1}));
  FormulaScope scope(own);
  KERNPORT_LET(value, Evaluator(typing, &scope).value(written));
  formula.dimensions_ = value.dimensions();
  for (const Value& scalar : value.scalars()) {
    KERNPORT_LET(expr, convert(typing, scalar));
    formula.scalars_.push_back(expr);
  }

  const Text& text = context.text;
  if (has_any(own.graph, {Op::uniform, Op::normal}))
    return text.error(written.at,
                      "a boundary takes no random numbers; draw them into a field, and read that");
  if (!own.body.empty()) return text.error(written.at, "a boundary takes no run-time loop");
  if (std::ranges::any_of(own.accesses,
                          [](const Access& access) { return access.offset != PerAxis<int>{}; }))
    return text.error(written.at, "a boundary takes no offsets or differences of fields");
  if (field.is_array && formula.depends_on_its_cell())
    return text.error(written.at, "{} is an array, so its boundary cannot depend on the place",
                      quote(field.name));
  return formula;
}

bool CellFormula::depends_on_its_cell() const {
  return has_any(own_.graph, {Op::index, Op::access});
}

Expr CellFormula::copy_into(Kernel& kernel, int component, const Cell& cell) const {
  const Expr root = scalars_[dimensions_.is_scalar() ? 0 : static_cast<std::size_t>(component)];
  std::unordered_map<Expr, Expr> copies;
  const auto copy = [&](Expr expr) {
    const Node node = own_.graph[expr];
    std::vector<Expr> operands;
    for (const Expr operand : own_.graph.operands(expr)) operands.push_back(copies.at(operand));
    if (node.op == Op::index) return cell.coordinate(static_cast<int>(node.payload));
    if (node.op == Op::access)
      return cell.read(own_.sources[static_cast<std::size_t>(own_.accesses[node.payload].source)],
                       node.type);
    if (node.op == Op::gather)
      return gather_without_rules(kernel, own_.gathered[node.payload], node.type, operands);
    if (node.op == Op::extent && own_.grid != kernel.grid)
      return kernel.graph.make(Op::length, node.type, {},
                               static_cast<std::uint64_t>(own_.grid) * max_rank + node.payload);
    return kernel.graph.make(node.op, node.type, operands, node.payload);
  };
  for (const Expr expr : own_.graph.reachable({&root, 1})) copies.emplace(expr, copy(expr));
  return copies.at(root);
}

Expr gather_without_rules(Kernel& kernel, const Source& source, Type type,
                          std::span<const Expr> indices) {
  const Source bare{source.field, source.component};
  const auto position =
      static_cast<std::size_t>(std::ranges::find(kernel.gathered, bare) - kernel.gathered.begin());
  if (position == kernel.gathered.size()) kernel.gathered.push_back(bare);
  return kernel.graph.make(Op::gather, type, indices, position);
}

}  // namespace kernport::codegen::language
