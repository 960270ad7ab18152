// Writes kernel text from C++ expressions. See docs/builder.md.
//
//   using namespace kernport::build;
//   Builder b;
//   Field u = b.field("u", f32[1]), next = b.field("next", f32[1]);
//   b.boundary(u, periodic);
//   KernelBuilder smooth = b.kernel("smooth");
//   smooth[next] = (u[-1] + u + u[1]) / 3;
//   b.step(smooth, swap(u, next));
//   kernport::Result<kernport::Program> program = b.program();
//
// No call before the last one fails: that reports the first mistake. One thread at a time may use
// a builder and what it has handed out.
#pragma once

#include <kernport/builder/actions.hpp>
#include <kernport/builder/boundaries.hpp>
#include <kernport/builder/differences.hpp>
#include <kernport/builder/vectors.hpp>
#include <kernport/kernport.hpp>

namespace kernport::build {

// Copies of a builder add to the same program.
class Builder {
 public:
  Builder() = default;
  Builder(const Builder&) = default;
  Builder& operator=(const Builder&) = default;

  Field field(const std::string& name, const FieldType& type) {
    declare("field", name, ": $", type.text);
    return {name, draft_->origin};
  }

  // The type has the array's own shape: u32[256], or f64[{from_data, 3}].
  Place array(const std::string& name, const FieldType& type) {
    declare("array", name, ": $", type.text);
    return {name, draft_->origin};
  }

  Grid grid(const std::string& name, const Exprs& extents) {
    return Grid(declare("grid", name, "= $", vec(extents)));
  }

  Expr constant(const std::string& name, const Expr& value) {
    return declare("const", name, "= $", value);
  }

  // Without a type, a parameter takes one from each use, as a float literal does.
  Expr param(const std::string& name, const Expr& default_value) {
    return declare("param", name, "= $", default_value);
  }
  Expr param(const std::string& name, Type type, const Expr& default_value) {
    return declare("param", name, typed(type), default_value);
  }

  Place state(const std::string& name, const Expr& first) {
    declare("state", name, "= $", first);
    return {name, draft_->origin};
  }
  Place state(const std::string& name, Type type, const Expr& first) {
    declare("state", name, typed(type), first);
    return {name, draft_->origin};
  }

  // A later rule overrides an earlier one.
  void boundary(const FieldList& fields, const Rule& rule) { add_boundary(fields, "", {}, rule); }
  void boundary(const FieldList& fields, Faces faces, const Rule& rule) {
    add_boundary(fields, faces.text(), {}, rule);
  }
  void boundary(const FieldList& fields, const Mask& mask, const Rule& rule) {
    add_boundary(fields, " where $", mask.marks, rule);
  }

  // `over` names the cells, with a slice for each axis: {{1, -1}, {1, -1}}.
  KernelBuilder kernel(const std::string& name, const std::vector<Slice>& over = {}) {
    draft_->declare("kernel", name);
    draft_->kernels.push_back({name});
    Exprs slices;
    for (const Slice& slice : over) slices.push_back(detail::pattern(slice.text(), {}));
    if (!over.empty()) draft_->kernels.back().over = detail::pattern(" over $", vec(slices));
    return {draft_, draft_->kernels.size() - 1};
  }

  // Names these actions, so that `call` can run them on other fields.
  [[nodiscard]] Action block(const std::string& name, const std::vector<Action>& actions) {
    const Expr declared = draft_->declare("block", name);
    draft_->declarations.push_back(
        detail::pattern("block $ $", {declared, detail::braced(detail::texts_of(actions))}));
    return {"$", declared};
  }

  // An action that adds the value to the record of that name.
  [[nodiscard]] Action record(const std::string& name, const Expr& value) {
    return {"record $ = $", {draft_->declare("record", name), value}};
  }

  // Each adds actions to the end of its block.
  void init(const auto&... actions) { extend(draft_->init, {Action(actions).text()...}); }
  void step(const auto&... actions) { extend(draft_->step, {Action(actions).text()...}); }
  void finish(const auto&... actions) { extend(draft_->finish, {Action(actions).text()...}); }

  // The steps end once the condition holds after one.
  void step_until(const Expr& condition) {
    step();
    draft_->last_step = detail::pattern("until $ ", condition);
  }

  // The kernel text. Types, ranks and the like are not checked until it is parsed.
  [[nodiscard]] Result<std::string> text() const { return detail::print(*draft_); }

  [[nodiscard]] Result<Program> program() const {
    KERNPORT_LET(printed, text());
    return Program::parse(printed, "<builder>");
  }

  // As kernport::load.
  [[nodiscard]] Result<Simulation> load(const Shape& shape) const {
    KERNPORT_LET(printed, text());
    return kernport::load(printed, shape);
  }

 private:
  static std::string typed(Type type) { return std::string(": ") + type.name() + " = $"; }

  static void extend(std::optional<Exprs>& block, const Exprs& actions) {
    block = detail::joined(std::move(block).value_or(Exprs()), actions);
  }

  Expr declare(const std::string& keyword, const std::string& name, const std::string& rest,
               const Expr& operand) {
    const Expr declared = draft_->declare(keyword, name);
    draft_->names.values.insert(name);
    draft_->declarations.push_back(detail::pattern(keyword + " $ " + rest, {declared, operand}));
    return declared;
  }

  void add_boundary(const FieldList& list, const std::string& where, const Exprs& mask,
                    const Rule& rule) {
    Exprs operands;
    for (const Field& field : list.fields.value_or(std::vector<Field>()))
      operands.push_back(field.spelling());
    const std::string fields = list.fields ? detail::slots(operands.size()) : "*";
    operands = detail::joined(std::move(operands), mask);
    if (rule.value) operands.push_back(*rule.value);
    draft_->declarations.push_back(detail::pattern(
        "boundary " + fields + where + " = " + rule.name + (rule.value ? "($)" : ""), operands));
  }

  std::shared_ptr<detail::Draft> draft_ = std::make_shared<detail::Draft>();
};

}  // namespace kernport::build
