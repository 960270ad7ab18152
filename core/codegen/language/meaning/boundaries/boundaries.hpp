// Collects the `boundary` lines, and gives each kernel the rules of what it reads.
#pragma once

#include <map>

#include "codegen/language/meaning/boundaries/masks.hpp"

namespace kernport::codegen::language {

// Borrows the lines.
class Boundaries {
 public:
  explicit Boundaries(Context& context) : context_(context) {}

  // In the order of the text.
  Result<> add(const syntax::Boundary& line);

  // To what the kernel gathers, and to the sources that it reads from a neighbour. The others meet
  // no edge, so `*` may cover fields that its rule does not suit. Adds the reads that rules make.
  Result<> attach(Kernel& kernel, const ListedReads& listed) const;

 private:
  // A field and a component, either of which may be `every`.
  using Subject = std::pair<int, int>;
  static constexpr int every = -1;

  // For the low and the high side of each axis: the number of the last line that covers it, or 0.
  using Latest = PerAxis<std::array<std::size_t, 2>>;

  // A line's value or mask, for fields of one type on one grid.
  using FormulaKey = std::tuple<const syntax::Expression*, Type, int>;

  struct Line {
    Rule::Kind kind;
    const syntax::Boundary* written;
  };

  Result<Rule::Kind> kind_of(const syntax::Boundary& line) const;
  Result<std::vector<Subject>> subjects_of(const Line& line, Scratch& scratch) const;
  std::vector<Subject> subjects_covering(const Source& source) const;
  std::size_t latest(const Source& source, std::size_t axis, std::size_t side) const;

  Result<const CellFormula*> value_of(const Line& line, const Field& field) const;
  Result<const CellFormula*> formula(const syntax::Expression& written, const Field& field,
                                     const CellFormula::Conversion& convert) const;
  Result<Rule> edge_rule(const Line& line, const Source& source, Kernel& kernel) const;
  Result<Source> with_edge_rules(Source source, Kernel& kernel) const;
  Result<Mask> mask_of(const Line& line, const Field& field) const;
  Result<std::vector<Mask>> masks_of(const Source& source) const;

  Context& context_;
  std::vector<Line> lines_;
  std::map<Subject, Latest> latest_;
  std::multimap<Subject, std::size_t> masks_;  // to positions of lines
  mutable std::map<FormulaKey, CellFormula> formulas_;
};

}  // namespace kernport::codegen::language
