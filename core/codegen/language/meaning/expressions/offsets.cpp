#include "codegen/language/meaning/expressions/offsets.hpp"

#include "codegen/language/meaning/values/vectors.hpp"

namespace kernport::codegen::language {
namespace {

PerAxis<int> added(PerAxis<int> a, const PerAxis<int>& b) {
  for (std::size_t axis = 0; axis < max_rank; ++axis) a[axis] += b[axis];
  return a;
}

// Why only its own cell can know it, if that is so.
std::optional<std::string> private_to_its_cell(const Kernel& kernel, Node node) {
  if (node.op == Op::uniform || node.op == Op::normal)
    return fmt::format("a number drawn by '{}'", node.op == Op::uniform ? "uniform" : "normal");
  if (node.op != Op::result) return std::nullopt;
  const Step& step = kernel.body[node.payload];
  if (step.kind == Step::loop) return "the counter of a loop that is not unrolled";
  if (step.kind != Step::fetch) return "a value that this cell loads or receives as it runs";
  return fmt::format("{}, which changes as the kernel runs",
                     quote(kernel.locals[static_cast<std::size_t>(step.which)].name));
}

}  // namespace

struct Offsets::Move {
  Scope& scope;
  const Text& text;
  syntax::Name whole;
  PerAxis<std::optional<Expr>> coordinates = {};

  Failure refuse(std::string_view cause) const {
    return text.error(whole.at,
                      "{} cannot be taken from another cell, since it uses {}; store it to a "
                      "field in an earlier kernel",
                      subject_of(whole), cause);
  }

  Result<> check_reach(const PerAxis<int>& offset) const {
    for (const int cells : offset)
      if (std::abs(cells) > max_offset)
        return text.error(whole.at, "the offsets add up to {} here, but the limit is {}", cells,
                          cells < 0 ? -max_offset : max_offset);
    return {};
  }
};

Result<Value> Offsets::apply(Scope& scope, const Value& value, const PerAxis<int>& offset,
                             syntax::Name whole) {
  if (offset == PerAxis<int>{}) return value;
  Context& context = typing_.context();
  Move move{scope, context.text, whole};
  if (value.stored_field)
    return move.refuse(fmt::format("what this kernel has stored to {}",
                                   quote(context.field(*value.stored_field).name)));
  const int rank = context.program.rank;
  for (int axis = rank - scope.axes(context.program); axis < rank; ++axis)
    move.coordinates[static_cast<std::size_t>(axis)] = scope.coordinate(typing_, axis);

  const auto move_one = [&](std::span<const Value> scalar) -> Result<Value> {
    if (const Typed* typed = scalar[0].typed()) {
      KERNPORT_LET(expr, moved(move, typed->expr, offset));
      return Value{Typed{expr, typed->type}, whole.at};
    }
    if (scalar[0].weak() == nullptr) return scalar[0];
    KERNPORT_LET(weak, moved(move, *scalar[0].weak(), offset));
    return Value{weak, whole.at};
  };
  return element_wise(context, {&value, 1}, whole.at, move_one);
}

void Offsets::count_if_used(const Value& value) {
  for (const Value& scalar : value.scalars())
    if (const Typed* typed = scalar.typed(); typed && typing_.graph()[typed->expr].op == Op::access)
      doubtful_reads_.insert(typed->expr);
}

void Offsets::drop_unused(Kernel& kernel) const {
  if (doubtful_reads_.empty()) return;
  std::set<Expr> unused = doubtful_reads_;
  for (const Expr used : used_nodes(kernel)) unused.erase(used);
  for (const Expr read : unused) kernel.accesses[kernel.graph[read].payload].offset = {};
}

Result<Expr> Offsets::moved(const Move& move, Expr root, const PerAxis<int>& offset) {
  const Graph& graph = typing_.graph();
  std::unordered_map<Expr, Expr>& done = nodes_[offset];
  std::vector<Expr> unfinished = {root};
  std::vector<Expr> operands;
  while (!unfinished.empty()) {
    const Expr next = unfinished.back();
    const Node node = graph[next];
    if (done.contains(next)) {
      unfinished.pop_back();
      continue;
    }
    if (const auto cause = private_to_its_cell(*move.scope.kernel(), node))
      return move.refuse(*cause);
    if (const std::optional<Expr> coordinate = moved_coordinate(move, next, offset)) {
      done[next] = *coordinate;
    } else if (node.op == Op::access) {
      KERNPORT_LET(read, moved_read(move, next, offset));
      done[next] = read;
    } else {
      operands.clear();
      for (const Expr operand : graph.operands(next))
        if (const auto found = done.find(operand); found != done.end())
          operands.push_back(found->second);
        else
          unfinished.push_back(operand);
      if (operands.size() < node.operand_count) continue;
      done[next] = typing_.make(node.op, node.type, operands, node.payload);
    }
    ++typing_.context().operations.evaluated;
    KERNPORT_TRY(typing_.context().check_operations(move.whole.at));
  }
  return done[root];
}

// A coordinate plus a constant stays one such sum, so that all ways to a cell give one node.
std::optional<Expr> Offsets::moved_coordinate(const Move& move, Expr expr,
                                              const PerAxis<int>& offset) {
  const Graph& graph = typing_.graph();
  std::uint64_t distance = 0;
  if (graph[expr].op == Op::add && graph[graph.operand(expr, 1)].op == Op::constant) {
    distance = graph[graph.operand(expr, 1)].payload;
    expr = graph.operand(expr, 0);
  }
  const auto found = std::find(move.coordinates.begin(), move.coordinates.end(), expr);
  if (found == move.coordinates.end()) return std::nullopt;
  const auto axis = static_cast<std::size_t>(found - move.coordinates.begin());
  distance += static_cast<std::uint64_t>(std::int64_t{offset[axis]});
  if (distance == 0) return expr;
  return typing_.make(Op::add, Type::i64,
                      {expr, typing_.make(Op::constant, Type::i64, {}, distance)});
}

Result<Expr> Offsets::moved_read(const Move& move, Expr read, const PerAxis<int>& offset) {
  const Kernel& kernel = *move.scope.kernel();
  const Access access = kernel.accesses[kernel.graph[read].payload];
  const Source& source = kernel.sources[static_cast<std::size_t>(access.source)];
  Cell cell{source.field, std::nullopt, added(access.offset, offset), move.whole.at, true};
  if (typing_.context().field(source.field).components > 0) cell.component = source.component;
  KERNPORT_TRY(move.check_reach(cell.offset));
  KERNPORT_LET(value, move.scope.read(typing_, cell));
  doubtful_reads_.insert(read);
  count_if_used(value);
  return value.typed()->expr;
}

Result<Weak> Offsets::moved(const Move& move, Weak root, const PerAxis<int>& offset) {
  struct Task {
    Moved key;
    bool is_float;
  };
  std::vector<Task> unfinished = {{key_for(root, offset), root.is_float}};
  while (!unfinished.empty()) {
    const Task next = unfinished.back();
    if (known(next.key, next.is_float)) {
      unfinished.pop_back();
      continue;
    }
    const PerAxis<int>& by = next.key.second;
    KERNPORT_TRY(move.check_reach(by));
    auto [operation, operands] = typing_.recipe_of({next.key.first});
    const std::size_t waiting = unfinished.size();
    for (Value& operand : operands) {
      if (operand.weak() == nullptr) continue;
      const Task task{key_for(*operand.weak(), by), operand.is_float()};
      if (const std::optional<Weak> weak = known(task.key, task.is_float))
        operand.form = *weak;
      else
        unfinished.push_back(task);
    }
    if (unfinished.size() > waiting) continue;

    if (const auto cause = private_to_its_cell(*move.scope.kernel(), {.op = operation.op}))
      return move.refuse(*cause);
    if (operation.lead) {
      KERNPORT_LET(lead, moved(move, *operation.lead, by));
      operation.lead = lead;
    }
    const Domain domain = next.is_float ? Domain::floats : Domain::numbers;
    KERNPORT_LET(value, typing_.apply(operation, domain, operands, move.whole.at));
    recipes_[next.key] = value.weak()->recipe;
    origins_[value.weak()->recipe] = next.key;
    KERNPORT_TRY(typing_.context().check_operations(move.whole.at));
  }
  return *known(key_for(root, offset), root.is_float);
}

Offsets::Moved Offsets::key_for(Weak weak, const PerAxis<int>& offset) const {
  const auto origin = origins_.find(weak.recipe);
  if (origin == origins_.end()) return {weak.recipe, offset};
  return {origin->second.first, added(origin->second.second, offset)};
}

std::optional<Weak> Offsets::known(const Moved& key, bool is_float) const {
  if (key.second == PerAxis<int>{}) return Weak{key.first, is_float};
  const auto found = recipes_.find(key);
  if (found == recipes_.end()) return std::nullopt;
  return Weak{found->second, is_float};
}

}  // namespace kernport::codegen::language
