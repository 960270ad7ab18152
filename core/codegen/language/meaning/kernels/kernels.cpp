#include "codegen/language/meaning/kernels/kernels.hpp"

#include <algorithm>

#include "codegen/language/meaning/kernels/fast.hpp"
#include "codegen/language/meaning/kernels/finish.hpp"
#include "codegen/language/meaning/kernels/lists.hpp"
#include "codegen/language/meaning/kernels/slices.hpp"
#include "codegen/language/meaning/kernels/survey.hpp"
#include "codegen/language/meaning/statements/groups.hpp"
#include "codegen/language/meaning/statements/run.hpp"

namespace kernport::codegen::language {
namespace {

// Each pass over the kernels settles one more reduction, at least, that takes its type from a later
// one. Real programs need two.
constexpr int max_passes = 8;

// All that one kernel is built with.
struct Workshop {
  Workshop(Context& context, TotalTypes& totals, int grid, Type default_float,
           std::vector<Place> random_calls = {})
      : kernel{.grid = grid},
        typing(context, kernel.graph, default_float),
        draft(typing, kernel, totals, grid, std::move(random_calls)),
        frame(draft),
        evaluator(typing, &frame) {
    frame.evaluator = &evaluator;
  }

  Kernel kernel;
  Typing typing;
  Draft draft;
  Frame frame;
  Evaluator evaluator;
};

Result<int> grid_named(const Context& context, syntax::Name name) {
  if (const Symbol* symbol = context.find(name.text); symbol && symbol->kind == Symbol::grid)
    return symbol->index;
  KERNPORT_LET(field, context.field_named(name));
  return context.field(field).grid;
}

class KernelTranslator {
 public:
  explicit KernelTranslator(Context& context) : context_(context), boundaries_(context) {}

  TotalTypes totals;

  Result<> add_boundaries() {
    for (const syntax::Boundary& line : context_.file.boundaries)
      KERNPORT_TRY(boundaries_.add(line));
    return {};
  }

  Result<Kernel> translate(const syntax::Kernel& written, const Substitutions& substitutions) {
    Survey found;
    int grid = main_grid;
    KERNPORT_TRY(substitutions.with_fields(context_, [&]() -> Result<> {
      found = survey(context_, written);
      grid = found.stored_grid.value_or(main_grid);
      return written.on ? syntax::set(grid, grid_named(context_, *written.on)) : Result<>();
    }));

    // With neither `on` nor a store, its first read decides, and only the translation finds that.
    for (bool is_known = written.on || found.stored_grid;; is_known = true) {
      Workshop shop(context_, totals, grid, default_float_for(found.field_types),
                    found.random_calls);
      shop.kernel.name = written.name.text;
      shop.draft.stored_at_index = found.stored_at_index;
      KERNPORT_TRY(substitutions.give_values(shop.evaluator));
      const Result<> done =
          substitutions.with_fields(context_, [&] { return run_kernel(shop.frame, written); });
      const std::optional<int> first = shop.draft.cells.first_field();
      if (!is_known && first && context_.field(*first).grid != grid) {
        grid = context_.field(*first).grid;
        continue;
      }
      KERNPORT_TRY(done);
      KERNPORT_TRY(finish(shop));
      if (written.fast) make_fast(shop.kernel);
      KERNPORT_TRY(context_.check_operations(written.name.at));
      return std::move(shop.kernel);
    }
  }

  Result<> finish(Workshop& shop) const {
    return finish_kernel(shop.draft, shop.evaluator, boundaries_);
  }

 private:
  Result<> run_kernel(Frame& frame, const syntax::Kernel& written) const {
    Draft& draft = *frame.draft;
    const int axes = draft.cells.axes();
    if (axes > context_.program.rank)
      return context_.text.error(written.on.value_or(written.name).at,
                                 "a kernel runs over at most the {} of the fields, but this array "
                                 "has {}; give it indices",
                                 count_of(context_.program.rank, "axis", "axes"), axes);
    if (!written.group.empty()) KERNPORT_TRY(set_group(frame, written));
    if (written.list) KERNPORT_TRY(follow_list(draft, *written.list));
    if (!written.over.empty())
      KERNPORT_TRY(
          syntax::set(draft.kernel.over, translate_slices(*frame.evaluator, axes, written.over)));
    return run_block(frame, written.statements, written.name.at);
  }

  Context& context_;
  Boundaries boundaries_;
};

// A mistake may come from a wrong guess at a reduction's type, so the pass then goes on, to learn.
Result<> translate_once(Context& context, KernelTranslator& translator) {
  Result<> first;
  int mistakes = 0;
  for (const syntax::Kernel& written : context.file.kernels) {
    const Result<> done =
        syntax::append(context.program.kernels, translator.translate(written, {}));
    if (done) continue;
    if (first) first = done;
    if (translator.totals.assumed.empty() || ++mistakes == max_passes) break;
  }
  return first;
}

}  // namespace

Result<> declare_totals(Context& context) {
  std::vector<Total>& totals = context.program.totals;
  for (const syntax::Kernel& kernel : context.file.kernels) {
    for (const syntax::Statement* statement : syntax::all_statements(kernel.statements)) {
      const auto* reduce = std::get_if<syntax::Reduce>(&statement->form);
      if (reduce == nullptr) continue;
      const Symbol* earlier = context.find(reduce->name.text);
      if (earlier != nullptr && earlier->kind == Symbol::total) continue;
      KERNPORT_TRY(context.add_symbol(reduce->name, Symbol::total, totals.size()));
      // The first guess: an integer yields to whatever float it meets.
      totals.push_back({std::string(reduce->name.text), Type::i64});
    }
  }
  return {};
}

Result<> translate_kernels(Context& context, const syntax::File& file) {
  KernelTranslator translator(context);
  KERNPORT_TRY(translator.add_boundaries());
  const Operations operations = context.operations;
  for (int pass = 1;; ++pass) {
    context.operations = operations;
    context.program.kernels.clear();
    context.program.kernels.reserve(file.kernels.size());
    translator.totals = {};
    const Result<> done = translate_once(context, translator);
    const auto wrong = std::ranges::find_if(translator.totals.assumed, [&](const auto& guess) {
      return context.program.totals[guess.first].type != guess.second;
    });
    if (wrong == translator.totals.assumed.end()) return done;
    const std::string& name = context.program.totals[wrong->first].name;
    if (pass == max_passes)
      return context.text.error(context.find(name)->at,
                                "the type of {} hangs on too many later reductions; cast its value",
                                quote(name));
  }
}

Result<Kernel> copy_kernel(Context& context, const syntax::Kernel& written,
                           const Substitutions& substitutions) {
  KernelTranslator translator(context);
  KERNPORT_TRY(translator.add_boundaries());
  for (int total = 0; total < std::ssize(context.program.totals); ++total)
    translator.totals.settled.insert(total);
  return translator.translate(written, substitutions);
}

Result<Kernel> make_scalar_kernel(
    Context& context, std::string name, Type default_float, const Substitutions& substitutions,
    const std::function<Result<>(Typing&, Evaluator&, Kernel&)>& write) {
  KernelTranslator translator(context);
  Workshop shop(context, translator.totals, main_grid, default_float);
  shop.kernel.name = std::move(name);
  shop.kernel.grid = single_cell;
  KERNPORT_TRY(substitutions.give_values(shop.evaluator));
  KERNPORT_TRY(substitutions.with_fields(
      context, [&] { return write(shop.typing, shop.evaluator, shop.kernel); }));
  if (!shop.kernel.gathered.empty()) KERNPORT_TRY(translator.add_boundaries());
  KERNPORT_TRY(translator.finish(shop));
  return std::move(shop.kernel);
}

}  // namespace kernport::codegen::language
