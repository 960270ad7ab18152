// An expression of a `boundary` line. It is translated once, for some cell of a grid, and then
// copied into each kernel that needs it, for whichever cell the read has met.
#pragma once

#include <functional>

#include "codegen/language/meaning/expressions/evaluator.hpp"

namespace kernport::codegen::language {

class CellFormula {
 public:
  // The node that one scalar of the expression becomes.
  using Conversion = std::function<Result<Expr>(Typing&, const Value&)>;

  // What stands, in a kernel, for the cell's coordinate along an axis and for its part of a field.
  struct Cell {
    std::function<Expr(int axis)> coordinate;
    std::function<Expr(const Source&, Type)> read;
  };

  // `field` sets the grid and the default float, so that all kernels see one value.
  static Result<CellFormula> translate(Context& context, const syntax::Expression& written,
                                       const Field& field, const Conversion& convert);

  Dimensions dimensions() const { return dimensions_; }
  bool depends_on_its_cell() const;
  std::size_t size() const { return own_.graph.size(); }

  // A scalar formula serves every component. What it gathers meets no rule.
  Expr copy_into(Kernel& kernel, int component, const Cell& cell) const;

 private:
  Kernel own_;
  std::vector<Expr> scalars_;
  Dimensions dimensions_;
};

// Reads at these indices, and takes the nearest cell for those that are off the grid.
Expr gather_without_rules(Kernel& kernel, const Source& source, Type type,
                          std::span<const Expr> indices);

}  // namespace kernport::codegen::language
