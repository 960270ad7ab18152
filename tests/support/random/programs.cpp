// Declarations, boundaries, kernels and blocks. Fields come in pairs, so that they can swap.
#include "support/random/programs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/random/expressions.hpp"

namespace kernport::test {
namespace {

struct DrawnField {
  std::string name;
  Type type;
  int components;
  bool enclosed = false;  // has a rule on every side
};

// What the statements of one kernel may use.
struct Scope {
  std::vector<DrawnField> targets;
  Vocabulary vocabulary;
};

class ProgramWriter {
 public:
  ProgramWriter(Dice& dice, int rank) : dice_(dice), rank_(rank) {}

  std::string program(Type type) {
    line("param {} = 0.3", untyped_parameter);
    declare_pair(type);
    for (int extra = dice_.between(0, 2); extra > 0; --extra)
      declare_pair(dice_.one_in(3) ? type : dice_.pick(codegen::all_types));
    for (DrawnField& field : fields_) declare_boundaries(field);
    const int kernels = dice_.pick({1, 1, 2});
    for (int number = 0; number < kernels; ++number) declare_kernel(number);
    declare_blocks(kernels);
    return text_;
  }

  std::string time_loop(Type type, int reach) {
    line("param {} = 0.3", untyped_parameter);
    declare_pair(type);
    if (dice_.one_in(2)) declare_pair(dice_.one_in(2) ? type : dice_.pick(codegen::all_types));
    for (DrawnField& field : fields_) declare_boundaries(field);

    const int radius = dice_.one_in(2) ? reach : dice_.between(1, reach);
    std::string step = declare_mixer(fields_[1], fields_[0], radius, "");
    reach -= radius;
    // What it made comes back by a swap, or by a second kernel.
    step += dice_.one_in(4) ? declare_mixer(fields_[0], fields_[1], std::exchange(reach, 0), "")
                            : "swap a0, b0; ";
    for (int extra = dice_.pick({0, 1, 1, 2}); extra > 0; --extra) {
      const std::size_t target = dice_.bits() % fields_.size();
      const DrawnField& source =
          fields_[(target + dice_.between(1, int(fields_.size()) - 1)) % fields_.size()];
      const std::string over = dice_.one_in(3) ? "" : over_slices();
      const bool looks_around = source.enclosed || over.empty();
      step +=
          declare_mixer(fields_[target], source, looks_around ? std::exchange(reach, 0) : 0, over);
      if (target > 1 && dice_.one_in(2)) step += "swap a1, b1; ";
    }
    line("step {{ {}}}", step);
    return text_;
  }

  std::string streaming(Type type) {
    line("param {} = 0.3", untyped_parameter);
    const int components = dice_.pick({2, 3, 4, 9});
    line("field f, g : {}[{}]({})", name_of(type), rank_, components);
    line("field wall : u8[{}]", rank_);
    line("param q : {} = {}", name_of(type), type == Type::boolean ? "true" : "3");
    const DrawnField in_place{"f", type, components};
    DrawnField pushed{"g", type, components};
    const bool has_over = dice_.one_in(4);
    // In place, no other rule keeps the cells apart.
    const auto rule = [&] {
      return dice_.one_in(3) ? fmt::format("constant({})", dice_.one_in(2) ? "0" : "q")
                             : "periodic";
    };
    const bool is_open = !has_over && dice_.one_in(6);
    for (int axis = 0; axis < rank_; ++axis)
      for (const std::string_view side : {"low", "high"})
        if (!is_open || dice_.one_in(2)) line("boundary f axis {} {} = {}", axis, side, rule());
    line("boundary g = {}", dice_.one_in(2) ? "periodic" : rule_for(pushed));
    line("boundary wall = nearest");

    line("kernel stream{} {{", has_over ? over_slices() : "");
    const int reach = dice_.pick({1, 1, 1, 2, 3, 5, 17});
    const auto place_in = [&](const DrawnField& field, int component) {
      const std::string offset = for_each_axis([&](int axis) {
        return std::to_string(axis + 1 == rank_ ? dice_.between(-reach, reach)
                                                : dice_.between(-1, 1));
      });
      return fmt::format("{}{}({})", field.name, offset, component);
    };
    std::vector<std::string> targets;
    std::vector<Leaf> held;
    for (int component = 0; component < components; ++component) {
      targets.push_back(place_in(in_place, component));
      held.push_back({fmt::format("x{}", names_++), type});
      line("  let {} = {}", held.back().text, targets.back());
    }
    if (dice_.one_in(2)) targets.push_back(place_in(pushed, 1));
    const bool has_walls = dice_.one_in(2);
    if (has_walls) line("  if {} % 4 != 1 {{", neighbour_of({"wall", Type::u8, 0}, 1));
    for (std::size_t at = 0; at < targets.size(); ++at) {
      // Mostly not from its own place, so that only the generator orders the load and the store.
      const std::vector<Leaf> terms = {held[(at + 1) % held.size()],
                                       {fmt::format("index({})", rank_ - 1), Type::i64}};
      if (at < held.size() || !has_walls) line("  {} = {}", targets[at], mixture(type, terms));
    }
    if (has_walls) line("  }}");
    if (dice_.one_in(4)) declare_reduction({{}, {held, {widened(type)}}});
    line("}}");
    return text_;
  }

 private:
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...) + '\n';
  }

  void declare_pair(Type type) {
    const std::size_t pair = fields_.size() / 2;
    const int components = dice_.pick({0, 0, 0, 0, 1, 2, 3});
    line("field a{0}, b{0} : {1}[{2}]{3}", pair, name_of(type), rank_,
         components > 0 ? fmt::format("({})", components) : "");
    line("param q{} : {} = {}", pair, name_of(type), type == Type::boolean ? "true" : "3");
    for (const char letter : {'a', 'b'})
      fields_.push_back({fmt::format("{}{}", letter, pair), type, components});
  }

  static std::string parameter_of(const DrawnField& field) { return 'q' + field.name.substr(1); }

  std::string component_of(const DrawnField& field) {
    return field.components > 0 ? fmt::format("({})", dice_.between(0, field.components - 1)) : "";
  }

  std::string rule_for(const DrawnField& field) {
    if (dice_.one_in(2)) return dice_.pick({"periodic", "nearest", "reflect", "mirror"});
    const std::string_view kind =
        field.type == Type::boolean
            ? "constant"
            : dice_.pick({"constant", "dirichlet", "neumann", "odd_mirror"});
    if (dice_.one_in(5))
      return fmt::format("{}({}(index({}) % 5 + iteration()))", kind, name_of(field.type),
                         dice_.between(0, rank_ - 1));
    return fmt::format("{}({})", kind,
                       dice_.one_in(4) ? parameter_of(field) : random_literal(dice_, field.type));
  }

  void declare_boundaries(DrawnField& field) {
    field.enclosed = !dice_.one_in(5);
    if (field.enclosed) line("boundary {} = {}", field.name, rule_for(field));
    for (int count = dice_.between(0, rank_ + 1); count > 0; --count) {
      const std::string component = dice_.one_in(2) ? component_of(field) : "";
      const int axis = dice_.between(0, rank_ - 1);
      const std::string_view side = dice_.pick({"", " low", " high"});
      line("boundary {}{} axis {}{} = {}", field.name, component, axis, side, rule_for(field));
    }
  }

  template <class Make>
  std::string for_each_axis(Make make) {
    std::string list;
    for (int axis = 0; axis < rank_; ++axis) list += (axis == 0 ? "[" : ", ") + make(axis);
    return list + "]";
  }

  std::string slice() {
    if (dice_.one_in(3)) return ":";
    if (dice_.one_in(10)) return dice_.pick({"0", "-1", "2"});
    if (dice_.one_in(10)) return dice_.pick({"::-1", "-2::-3", "40:2:-2"});
    std::string text = dice_.pick({":", ":", "1:", "2:", "5:", "-7:", "-1000:"});
    text += dice_.pick({"", "", "-1", "-3", "37", "1000"});
    return text + dice_.pick({"", "", "", ":2", ":3"});
  }

  std::string over_slices() {
    return " over " + for_each_axis([&](int) { return slice(); });
  }

  std::string neighbour_of(const DrawnField& field, int radius) {
    const bool diagonal = dice_.one_in(3);
    const int along = dice_.between(0, rank_ - 1);
    const std::string offset = for_each_axis([&](int axis) {
      return std::to_string(diagonal || axis == along ? dice_.between(-radius, radius) : 0);
    });
    return field.name + offset + component_of(field);
  }

  // A field is either written or read in other cells, which keeps the cells independent.
  Scope scope_for(int kernel, bool has_over) {
    Scope scope;
    auto& [leaves, types] = scope.vocabulary;
    const int radius = dice_.pick({1, 1, 2, 3, 4, 5});
    for (const DrawnField& field : fields_) {
      const bool leading = kernel == 0 && field.name.ends_with('0');
      const bool written = leading ? field.name == "b0" : dice_.one_in(2);
      if (written) scope.targets.push_back(field);
      // Now and then an `over` reads where there is no rule, and must be refused.
      if (!written && (field.enclosed || !has_over || dice_.one_in(4)))
        for (int count = leading ? 10 : 3; count > 0; --count)
          leaves.push_back({neighbour_of(field, radius), field.type});
      leaves.push_back({field.name + component_of(field), field.type});
      types.push_back(widened(field.type));
    }
    const DrawnField any = dice_.pick(fields_);
    leaves.push_back({parameter_of(any), any.type});
    leaves.push_back({fmt::format("index({})", dice_.between(0, rank_ - 1)), Type::i64});
    leaves.push_back({dice_.pick({"iteration()", "extent(0)"}), Type::i64});
    types.push_back(widened(dice_.pick(codegen::all_types)));
    return scope;
  }

  std::string expression(const Scope& scope, Type type) {
    return random_expression(dice_, scope.vocabulary, type, dice_.between(1, 3));
  }

  void declare_let(Scope& scope) {
    const Leaf let{fmt::format("x{}", names_++), dice_.pick(scope.vocabulary.types)};
    line("  let {} = {}", let.text, expression(scope, let.type));
    scope.vocabulary.leaves.insert(scope.vocabulary.leaves.end(), 3, let);
  }

  void declare_store(Scope& scope, const DrawnField& field) {
    const Type type = widened(field.type);
    const std::string target = field.name + component_of(field);
    std::string value = expression(scope, type);
    if (type == Type::boolean) {
      line("  {} = {} != {}", target, value, expression(scope, type));
    } else {
      // Plain terms carry a wrong read through to the result, where min or select may drop it.
      for (int terms = dice_.between(0, 5); terms > 0; --terms)
        value += " + " + random_expression(dice_, scope.vocabulary, type, dice_.pick({0, 0, 1}));
      line("  {} {} {}", target, dice_.pick({"=", "=", "=", "+=", "-=", "*="}), value);
    }
    scope.vocabulary.leaves.insert(scope.vocabulary.leaves.end(), 2, {target, field.type});
  }

  // Floats are summed and multiplied only where every order gives the same bits.
  void declare_reduction(const Scope& scope) {
    const Type type = dice_.pick(scope.vocabulary.types);
    const std::string_view reducer = dice_.pick({"sum", "sum", "product", "min", "max"});
    std::string value = expression(scope, type);
    if (is_float(type) && reducer == "sum")
      value = fmt::format("{}(i8({}))", name_of(type), value);
    else if (is_float(type) && reducer == "product")
      value = fmt::format("select({} < 1, {}(1), -1)", value, name_of(type));
    else if (reducer == "product")
      value += " | 1";
    line("  reduce r{} = {}({})", names_++, reducer, value);
  }

  void declare_kernel(int number) {
    const bool has_over = dice_.one_in(3);
    line("kernel k{}{} {{", number, has_over ? over_slices() : "");
    Scope scope = scope_for(number, has_over);
    for (const DrawnField& target : scope.targets) {
      if (dice_.one_in(2)) declare_let(scope);
      for (int count = dice_.between(1, 2); count > 0; --count) declare_store(scope, target);
      if (dice_.one_in(4)) declare_reduction(scope);
    }
    if (scope.targets.empty() || dice_.one_in(4)) declare_reduction(scope);
    line("}}");
  }

  static std::string tamed(const std::string& anything, Type type) {
    return fmt::format("{}(i8({}) % 7)", name_of(widened(type)), anything);
  }

  // Floats shrink, and integers and truth values scramble, so every term shows in the result.
  std::string mixture(Type type, const std::vector<Leaf>& terms) {
    std::string text;
    for (const Leaf& term : terms) {
      const std::string value = term.type == type ? term.text : tamed(term.text, type);
      if (!text.empty()) text += type == Type::boolean ? " ^ " : dice_.pick({" + ", " + ", " - "});
      if (type == Type::boolean)
        text += value;
      else if (is_float(type))
        text += fmt::format("{}/{} * {}", dice_.between(13, 20), 20 * terms.size(), value);
      else
        text += fmt::format("{} * {}", dice_.pick({1, 3, 5, 7}), value);
    }
    return text;
  }

  // A kernel that mixes neighbours in `source` into `target`. Gives its call.
  std::string declare_mixer(const DrawnField& target, const DrawnField& source, int radius,
                            const std::string& over) {
    const bool is_first = text_.find("kernel") == std::string::npos;
    const std::string name = fmt::format("k{}", names_++);
    line("kernel {}{} {{", name, over);
    Scope scope{{}, {{{"iteration()", Type::i64}}, {widened(source.type), Type::f32}}};
    std::vector<Leaf>& leaves = scope.vocabulary.leaves;
    leaves.push_back({fmt::format("index({})", dice_.between(0, rank_ - 1)), Type::i64});
    leaves.push_back({parameter_of(source), source.type});
    for (int component = 0; component < std::max(target.components, 1); ++component) {
      if (component > 0 && dice_.one_in(3)) continue;
      const std::string place = target.components > 0 ? fmt::format("({})", component) : "";
      std::vector<Leaf> terms;
      if (!is_first || dice_.one_in(4)) terms.push_back({target.name + place, target.type});
      if (is_first) terms.push_back({source.name + corner(radius) + place, source.type});
      for (int count = dice_.between(1, is_first ? rank_ + 1 : 2); count > 0; --count)
        if (const std::string read = neighbour_of(source, radius);
            std::ranges::count(terms, read, &Leaf::text) == 0)  // two alike may cancel
          terms.push_back({read, source.type});
      leaves.insert(leaves.end(), terms.begin(), terms.end());
      if (const DrawnField& other = fields_.back(); dice_.one_in(2) && fields_.size() > 2)
        terms.push_back({other.name + component_of(other), other.type});
      if (dice_.one_in(2)) terms.push_back({tamed(spice(scope), target.type), target.type});
      line("  {}{} = {}", target.name, place, mixture(target.type, terms));
    }
    if (dice_.one_in(5)) declare_reduction(scope);
    line("}}");
    return name + "; ";
  }

  // As far as the radius along every axis.
  std::string corner(int radius) {
    return for_each_axis([&](int) { return std::to_string(dice_.pick({-radius, radius})); });
  }

  std::string spice(const Scope& scope) {
    if (dice_.one_in(3)) return dice_.pick({"iteration()", "9 * uniform(3)"});
    const Type type = dice_.pick(scope.vocabulary.types);
    return random_expression(dice_, scope.vocabulary, type, dice_.between(1, 2));
  }

  std::string swaps(int one_in) {
    std::string text;
    for (std::size_t pair = 0; pair < fields_.size() / 2; ++pair)
      if (dice_.one_in(one_in)) text += fmt::format("; swap a{0}, b{0}", pair);
    return text;
  }

  void declare_blocks(int kernels) {
    if (dice_.one_in(6)) return;
    line("step {{");
    for (int number = 0; number < kernels; ++number) line("  k{}{}", number, swaps(2));
    line("}}");
    for (const std::string_view block : {"init", "finish"}) {
      const int number = dice_.between(0, kernels - 1);
      if (dice_.one_in(4)) line("{} {{ k{}{} }}", block, number, swaps(3));
    }
  }

  Dice& dice_;
  int rank_;
  int names_ = 0;
  std::vector<DrawnField> fields_;
  std::string text_;
};

}  // namespace

std::string random_program(Dice& dice, int rank, Type type) {
  return ProgramWriter(dice, rank).program(type);
}

std::string random_streaming(Dice& dice, int rank, Type type) {
  return ProgramWriter(dice, rank).streaming(type);
}

std::string random_time_loop(Dice& dice, int rank, Type type, int reach) {
  return ProgramWriter(dice, rank).time_loop(type, reach);
}

}  // namespace kernport::test
