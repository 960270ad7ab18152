// A program as the builder has recorded it so far, with the first mistake made in it.
#pragma once

#include <kernport/builder/body.hpp>
#include <kernport/builder/expression.hpp>
#include <kernport/program.hpp>
#include <optional>

namespace kernport::build::detail {

// Whether the text reads as one name, so that it cannot become syntax. Only the parser knows the
// keywords and Unicode's letters, so it is asked to declare a field that has all of the text.
inline bool is_name(const std::string& text) {
  const Result<Program> probe = Program::parse("field " + text + " : f32[1]");
  return probe && probe->fields().size() == 1 && probe->fields()[0].name == text;
}

struct KernelDraft {
  std::string name;
  bool fast = false;
  Expr on = pattern("", {}), over = on, group = on;  // each empty, or after a space
  std::vector<Statement> statements = {};
};

struct Draft {
  std::shared_ptr<Origin> origin = std::make_shared<Origin>();
  Names names;
  Exprs declarations;
  std::vector<KernelDraft> kernels;
  std::optional<Exprs> init, step, finish;
  Expr last_step = pattern("", {});  // or the `until` of `step`
  std::string mistake;

  // The name, as something that only this builder may use.
  Expr declare(const std::string& kind, const std::string& name) {
    if (!is_name(name) && mistake.empty())
      mistake =
          "'" + name + "' cannot name this " + kind + ": use an identifier that is not a keyword";
    names.all.insert(name);
    return refer_to(name);
  }

  Expr refer_to(const std::string& name) const {
    return Expr(make({.text = name, .origin = origin}));
  }
};

inline Expr braced(const Exprs& actions) {
  return pattern("{ " + slots(actions.size(), "; ") + " }", actions);
}

inline Result<std::string> print(const Draft& draft) {
  if (!draft.mistake.empty()) return refuse(draft.mistake);
  std::string out;
  const auto line = [&](const Expr& text) -> Result<> {
    Printer printer(*draft.origin, draft.names, out);
    KERNPORT_TRY(printer.survey(text.node().get()));
    return printer.line(0, *text.node());
  };

  for (const Expr& declaration : draft.declarations) KERNPORT_TRY(line(declaration));
  for (const auto& [name, fast, on, over, group, statements] : draft.kernels) {
    out += fast ? "\nfast " : "\n";
    KERNPORT_TRY(line(pattern("kernel " + name + "$$$ {", {on, over, group})));
    const Result<> body = BodyPrinter(statements, {*draft.origin, draft.names, out}).print();
    if (!body) return refuse("in kernel '" + name + "': " + body.error().message);
    out += "}\n";
  }
  if (draft.init || draft.step || draft.finish) out += '\n';
  if (draft.init) KERNPORT_TRY(line(pattern("init $", braced(*draft.init))));
  if (draft.step) KERNPORT_TRY(line(pattern("step $$", {draft.last_step, braced(*draft.step)})));
  if (draft.finish) KERNPORT_TRY(line(pattern("finish $", braced(*draft.finish))));
  return out;
}

}  // namespace kernport::build::detail
