#include "codegen/language/meaning/boundaries/masks.hpp"

#include <map>

#include "codegen/ir/rewrite.hpp"

namespace kernport::codegen::language {
namespace {

using Offset = PerAxis<int>;

// The cells that a read passes over, in order. None if they do not lie on a line.
std::vector<Offset> path_to(const Offset& offset) {
  int length = 0;
  for (const int along : offset) length = std::max(length, std::abs(along));
  std::vector<Offset> path(static_cast<std::size_t>(length));
  for (std::size_t axis = 0; axis < max_rank; ++axis) {
    if (offset[axis] % length != 0) return {};
    for (int cell = 0; cell < length; ++cell) path[cell][axis] = offset[axis] / length * (cell + 1);
  }
  return path;
}

class Masker {
 public:
  Masker(Context& context, Kernel& kernel, std::span<const Expr> row)
      : context_(context),
        kernel_(kernel),
        graph_(kernel.graph),
        row_(row),
        sources_(row.empty() ? kernel.sources : kernel.gathered) {
    for (std::size_t at = 0; at < kernel.accesses.size(); ++at)
      accesses_.try_emplace({kernel.accesses[at].source, kernel.accesses[at].offset}, at);
  }

  // In place of `plain`, which is what the access gives without this mask.
  Result<Expr> masked(Access access, Expr plain, const Mask& mask) {
    const std::vector<Offset> path =
        mask.kind == Rule::constant ? std::vector{access.offset} : path_to(access.offset);
    if (path.empty())
      return context_.text.error(mask.at,
                                 "kernel {} reads {} at an offset that is neither along an axis "
                                 "nor a diagonal, where a mask can only have the rule 'constant'",
                                 quote(kernel_.name),
                                 quote(context_.field(source(access.source).field).name));
    // The first marked cell decides, so its choice comes last.
    for (std::size_t passed = path.size(); passed-- > 0;) {
      const CellFormula::Cell cell = cell_at(access.source, path[passed]);
      const Expr marked = mask.marks->copy_into(kernel_, 0, cell);
      const Type type = graph_[plain].type;
      const Expr beyond = ghost(access.source, type, mask, path, static_cast<int>(passed));
      plain = graph_.make(Op::select, type, {marked, beyond, plain});
      context_.operations.built += mask.marks->size() + (mask.value ? mask.value->size() : 0) + 4;
      KERNPORT_TRY(context_.check_operations(mask.at));
    }
    return plain;
  }

 private:
  const Source& source(int which) const { return sources_[static_cast<std::size_t>(which)]; }

  // The rule, as at an edge that lies after `passed` cells of the path.
  Expr ghost(int which, Type type, const Mask& mask, std::span<const Offset> path, int passed) {
    const int depth = static_cast<int>(path.size()) - 1 - passed;
    const auto image = [&](int cells_on) {
      Offset offset = path.front();
      for (int& along : offset) along *= cells_on;
      return read(which, offset, type);
    };
    if (mask.kind == Rule::nearest) return image(passed);
    if (mask.kind == Rule::reflect) return image(passed - depth);
    const Expr value =
        mask.value->copy_into(kernel_, source(which).component, cell_at(which, path[passed]));
    if (mask.kind == Rule::constant) return value;
    if (mask.kind == Rule::dirichlet)
      return graph_.make(Op::subtract, type,
                         {graph_.make(Op::add, type, {value, value}), image(passed - depth)});
    const Expr distance = graph_.make(Op::constant, type, {}, Literal(2 * depth + 1).bits(type));
    return graph_.make(Op::add, type,
                       {image(passed - depth), graph_.make(Op::multiply, type, {distance, value})});
  }

  CellFormula::Cell cell_at(int which, const Offset& offset) {
    return {[=, this](int axis) { return coordinate(which, axis, offset[axis]); },
            [=, this](const Source& wanted, Type type) {
              return read(beside(which, wanted), offset, type);
            }};
  }

  Expr integer(Op op, std::initializer_list<Expr> operands, std::int64_t payload = 0) {
    return graph_.make(op, Type::i64, operands, static_cast<std::uint64_t>(payload));
  }

  // It may lie off the grid.
  Expr moved_index(int axis, int offset) {
    const Expr own = row_.empty() ? integer(Op::index, {}, axis) : row_[axis];
    return offset == 0 ? own : integer(Op::add, {own, integer(Op::constant, {}, offset)});
  }

  Expr coordinate(int which, int axis, int offset) {
    const Expr moved = moved_index(axis, offset);
    if (offset == 0) return moved;
    const Expr extent = integer(Op::extent, {}, axis);
    const Rule::Kind rule = rule_of(source(which), axis, offset > 0).kind;
    if (rule == Rule::periodic) return integer(Op::modulo, {moved, extent});
    if (rule == Rule::halo) return moved;
    if (offset < 0) return integer(Op::max, {moved, integer(Op::constant, {}, 0)});
    return integer(Op::min, {moved, integer(Op::subtract, {extent, integer(Op::constant, {}, 1)})});
  }

  // A source for what a mask reads. It wraps where the masked source does, and else goes on as it
  // is at the edge.
  int beside(int which, Source wanted) {
    for (std::size_t axis = 0; axis < max_rank; ++axis) {
      const auto follow = [](const Rule& rule) {
        const bool stays =
            rule.kind == Rule::none || rule.kind == Rule::periodic || rule.kind == Rule::halo;
        return Rule{stays ? rule.kind : Rule::nearest};
      };
      const Sides& sides = source(which).rules[axis];
      wanted.rules[axis] = {follow(sides.low), follow(sides.high)};
    }
    const auto position = std::ranges::find(sources_, wanted) - sources_.begin();
    if (position == std::ssize(sources_)) sources_.push_back(wanted);
    return static_cast<int>(position);
  }

  Expr read(int which, const Offset& offset, Type type) {
    if (!row_.empty()) {
      std::vector<Expr> indices(row_.size());
      for (int axis = 0; axis < std::ssize(row_); ++axis)
        indices[axis] = moved_index(axis, offset[axis]);
      return graph_.make(Op::gather, type, indices, which);
    }
    const auto [entry, is_new] = accesses_.try_emplace({which, offset}, kernel_.accesses.size());
    if (is_new) kernel_.accesses.push_back({which, offset});
    return graph_.make(Op::access, type, {}, entry->second);
  }

  Context& context_;
  Kernel& kernel_;
  Graph& graph_;
  std::span<const Expr> row_;  // over a list
  std::vector<Source>& sources_;
  std::map<std::pair<int, Offset>, std::size_t> accesses_;
};

}  // namespace

Result<> apply_masks(Context& context, Kernel& kernel, const ListedReads& listed,
                     std::span<const std::vector<Mask>> masks) {
  if (std::ranges::all_of(masks, &std::vector<Mask>::empty)) return {};
  Masker masker(context, kernel, listed.row);
  Result<> outcome;
  rewrite(kernel, [&](Expr old, std::span<const Expr>) -> std::optional<Expr> {
    const Node node = kernel.graph[old];
    Access access;
    if (node.op == Op::access)
      access = kernel.accesses[node.payload];
    else if (const auto offset = listed.offset_of(kernel.graph, old))
      access = {static_cast<int>(node.payload), *offset};
    if (access.offset == Offset{} || !outcome) return std::nullopt;
    Result<Expr> read = old;
    for (const Mask& mask : masks[static_cast<std::size_t>(access.source)])
      if (read) read = masker.masked(access, *read, mask);
    if (read) return *read;
    outcome = Failure(read.error());
    return std::nullopt;
  });
  return outcome;
}

}  // namespace kernport::codegen::language
