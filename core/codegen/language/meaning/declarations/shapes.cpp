#include "codegen/language/meaning/declarations/shapes.hpp"

#include <algorithm>
#include <map>

#include "codegen/language/meaning/expressions/evaluator.hpp"

namespace kernport::codegen::language {
namespace {

// Translates each grid after those that it names, so that one walk over the nodes works out all.
class ExtentTranslator {
 public:
  ExtentTranslator(Context& context, std::span<const WrittenGrid> grids)
      : context_(context), typing_(context, context.program.extents, Type::f64) {
    for (const WrittenGrid& written : grids) waiting_[written.grid] = {written};
  }

  Result<> translate_all() {
    while (!waiting_.empty()) {
      std::vector<int> path = {waiting_.begin()->first};
      while (!path.empty()) {
        const auto next = waiting_.find(path.back());
        if (next != waiting_.end() && !std::exchange(next->second.is_on_path, true)) {
          push_grids_named(next->second.written, path);
          continue;
        }
        path.pop_back();
        if (next == waiting_.end()) continue;
        KERNPORT_TRY(translate(next->second.written));
        waiting_.erase(next);
      }
    }
    return {};
  }

 private:
  struct Waiting {
    WrittenGrid written;
    bool is_on_path = false;
  };

  void push_grids_named(const WrittenGrid& written, std::vector<int>& path) const {
    for (const auto& extent : *written.extents) {
      if (!extent) continue;
      for (const syntax::Term& term : extent->terms) {
        const Symbol* symbol = context_.find(term.token.spelling(context_.text));
        if (symbol == nullptr || (symbol->kind != Symbol::grid && symbol->kind != Symbol::field))
          continue;
        const auto named = waiting_.find(
            symbol->kind == Symbol::grid ? symbol->index : context_.field(symbol->index).grid);
        if (named != waiting_.end() && !named->second.is_on_path) path.push_back(named->first);
      }
    }
  }

  Result<> translate(const WrittenGrid& written) {
    for (std::size_t axis = 0; axis < written.extents->size(); ++axis) {
      const auto& extent = (*written.extents)[axis];
      if (!extent) continue;
      KERNPORT_LET(value, evaluator_.value(*extent));
      if (value.is_float())
        return context_.text.error(value.at, "an extent must be an integer; divide with '//'");
      if (value.literal() != nullptr && value.literal()->saturated() < 1)
        return context_.text.error(value.at, "an extent must be 1 or more");
      KERNPORT_LET(expr, typing_.operand(value, Type::i64));
      KERNPORT_TRY(check_new_nodes(written, value.at));
      context_.program.grids[written.grid].extents[axis] = expr;
    }
    return {};
  }

  Result<> check_new_nodes(const WrittenGrid& written, Place at) {
    const Program& program = context_.program;
    for (; checked_ < program.extents.size(); ++checked_) {
      const Node node = program.extents[static_cast<Expr>(checked_)];
      if (!can_stand_in_extents(node))
        return context_.text.error(
            at, "an extent is made of integers, extent(), + - * // % << >>, min and max alone");
      if (node.op == Op::length && waiting_.contains(static_cast<int>(node.payload / max_rank)))
        return context_.text.error(at, "the shape of {} depends on itself",
                                   quote(program.grids[written.grid].name));
    }
    return {};
  }

  Context& context_;
  Typing typing_;
  Evaluator evaluator_{typing_};
  std::map<int, Waiting> waiting_;  // by grid
  std::size_t checked_ = 0;
};

}  // namespace

int add_grid(Program& program, std::string name, std::span<const std::optional<Expr>> extents) {
  GridShape& grid = program.grids.emplace_back(
      GridShape{.name = std::move(name), .rank = static_cast<int>(extents.size())});
  std::ranges::copy(extents, grid.extents.begin());
  return static_cast<int>(program.grids.size()) - 1;
}

int rows_of(Program& program, int grid) {
  if (program.grids[grid].rank == 1) return grid;
  const std::optional<Expr> rows =
      program.extents.make(Op::length, Type::i64, {}, length_payload(grid, 0));
  return add_grid(program, program.grids[grid].name, {&rows, 1});
}

Result<> translate_extents(Context& context, std::span<const WrittenGrid> grids) {
  return ExtentTranslator(context, grids).translate_all();
}

}  // namespace kernport::codegen::language
