// A kernel: which cells it runs on, and its statements.
#pragma once

#include <functional>
#include <kernport/builder/draft.hpp>
#include <kernport/builder/functions.hpp>
#include <kernport/builder/place.hpp>
#include <kernport/builder/types.hpp>

namespace kernport::build {

// Python's slice of one axis: {1, -1} is 1:-1, {{}, {}, 2} is ::2, {} is all, and 3 is one cell.
class Slice {
 public:
  using End = std::optional<std::int64_t>;

  Slice() = default;
  Slice(std::int64_t index) : text_(std::to_string(index)) {}
  Slice(End start, End stop, std::int64_t step = 1)
      : text_(text_of(start) + ':' + text_of(stop) +
              (step == 1 ? "" : ':' + std::to_string(step))) {}

  const std::string& text() const { return text_; }

 private:
  static std::string text_of(End end) { return end ? std::to_string(*end) : ""; }

  std::string text_ = ":";
};

// Adds statements to one kernel. They run in the order in which they are added.
class KernelBuilder {
 public:
  // The left side of a store.
  class Target;
  // Called once, at once, to add the statements of a block.
  using Body = std::function<void()>;

  // As Simulation::call takes it.
  std::string name() const { return kernel().name; }

  // These complete the kernel's head, and may be chained: b.kernel("k").fast().on(bins).
  KernelBuilder fast() const {
    kernel().fast = true;
    return *this;
  }
  KernelBuilder on(const Grid& grid) const { return with(kernel().on, " on $", grid.name()); }
  KernelBuilder on(const Place& cells) const {
    return with(kernel().on, " on $", cells.spelling());
  }
  KernelBuilder over(const Place& list) const {
    return with(kernel().over, " over $", list.spelling());
  }
  KernelBuilder group(const Exprs& shape) const {
    return with(kernel().group, " group [" + detail::slots(shape.size()) + ']', shape);
  }

  // kernel[u] = value, also with += and its kin.
  [[nodiscard]] Target operator[](const Place& place) const;

  // kernel.reduce("energy", sum(u * u)). Later kernels and blocks read the result.
  Expr reduce(const std::string& name, const Reduction& reduction) const {
    const Expr total = draft_->declare("reduction", name);
    add("reduce $ = $", {total, reduction});
    return total;
  }

  // A local that can be stored to.
  [[nodiscard]] Place var(const Expr& first) const { return declare("var $ = $", first); }
  [[nodiscard]] Place var(Type type, const Expr& first) const {
    return declare(std::string("var $ : ") + type.name() + " = $", first);
  }

  void if_(const Expr& condition, const Body& then, const Body& otherwise = {}) const {
    add("if $ {", condition, {.role = Statement::opens_branch});
    if (otherwise) {
      then();
      add("} else {", {}, {.role = Statement::opens_else});
    }
    close_after(otherwise ? otherwise : then);
  }

  // A loop that runs on the device. One of C++ unrolls.
  void for_(const Expr& first, const Expr& stop, const Expr& step,
            const std::function<void(Expr)>& body) const {
    const Place counter =
        declare("for $ in $ {", detail::call("loop", {first, stop, step}), Statement::opens_loop);
    close_after([&] { body(counter); });
  }
  void for_(const Expr& first, const Expr& stop, const std::function<void(Expr)>& body) const {
    for_(first, stop, 1, body);
  }

  // The condition is a function, since an Expr would keep its first value.
  void while_(const std::function<Expr()>& condition, const Body& body) const {
    add("while $ {", true, {.role = Statement::opens_loop});
    if_(!condition(), [&] { break_(); });
    close_after(body);
  }
  void break_() const { add("break", {}); }
  void continue_() const { add("continue", {}); }

  // Each gives what the place held before.
  Expr atomic_add(const Place& place, const Expr& x) const { return atomic("$ += $", place, x); }
  Expr atomic_min(const Place& place, const Expr& x) const { return atomic("min $ = $", place, x); }
  Expr atomic_max(const Place& place, const Expr& x) const { return atomic("max $ = $", place, x); }

  // In a kernel with a group: shared(f32[{32, 33}]) is an array that its items share.
  [[nodiscard]] Place shared(const FieldType& type) const {
    return declare("shared $ : $", type.text);
  }
  void barrier() const { add("barrier", {}, {.stored = detail::any_place}); }

  // These are statements, since all items of a subgroup must reach them together.
  [[nodiscard]] Expr subgroup_sum(const Expr& x) const { return together("sum", x); }
  [[nodiscard]] Expr subgroup_min(const Expr& x) const { return together("min", x); }
  [[nodiscard]] Expr subgroup_max(const Expr& x) const { return together("max", x); }
  [[nodiscard]] Expr subgroup_scan(const Expr& x) const { return together("scan", x); }
  [[nodiscard]] Expr subgroup_any(const Expr& x) const { return together("any", x); }
  [[nodiscard]] Expr subgroup_all(const Expr& x) const { return together("all", x); }
  [[nodiscard]] Expr subgroup_shuffle(const Expr& x, const Expr& lane) const {
    return together("shuffle", {x, lane});
  }

 private:
  friend class Builder;
  friend class Action;
  using Statement = detail::Statement;

  KernelBuilder(std::shared_ptr<detail::Draft> draft, std::size_t number)
      : draft_(std::move(draft)), number_(number) {}

  detail::KernelDraft& kernel() const { return draft_->kernels[number_]; }

  KernelBuilder with(Expr& part, std::string text, const Exprs& operands) const {
    part = detail::pattern(std::move(text), operands);
    return *this;
  }

  void add(std::string text, const Exprs& operands, Statement statement = Statement()) const {
    statement.line = detail::pattern(std::move(text), operands).node();
    statement.time = draft_->origin->statement_count++;
    statement.draws = detail::draw_count;
    kernel().statements.push_back(std::move(statement));
  }

  void close_after(const Body& body) const {
    body();
    add("}", {}, {.role = Statement::closes});
  }

  Place place_of(const Expr& local) const {
    return {local, '#' + std::to_string(draft_->origin->statement_count), draft_->origin};
  }

  // `text` has a slot for a new local, and one for the value.
  Place declare(std::string text, const Expr& value,
                Statement::Role role = Statement::plain) const {
    const Expr local(detail::make({detail::Node::local}));
    add(std::move(text), {local, value}, {.role = role});
    return place_of(local);
  }

  Expr atomic(const std::string& text, const Place& place, const Expr& value) const {
    const Expr old(detail::make({detail::Node::local}));
    add("atomic " + text, {place.spelling(), value},
        {.stored = place.name(), .result = old.node()});
    return place_of(old);
  }

  Expr together(const std::string& operation, const Exprs& arguments) const {
    return declare("let $ = $", detail::call("subgroup_" + operation, arguments));
  }

  std::shared_ptr<detail::Draft> draft_;
  std::size_t number_;
};

class KernelBuilder::Target {
 public:
  Target(KernelBuilder kernel, const Place& place) : kernel_(std::move(kernel)), place_(place) {}
  Target(const Target&) = delete;
  void operator=(const Target&) = delete;

  void operator=(const Expr& value) const { store("$ = $", value); }
  void operator+=(const Expr& value) const { store("$ += $", value); }
  void operator-=(const Expr& value) const { store("$ -= $", value); }
  void operator*=(const Expr& value) const { store("$ *= $", value); }
  void operator/=(const Expr& value) const { store("$ /= $", value); }
  void operator%=(const Expr& value) const { store("$ %= $", value); }
  void operator&=(const Expr& value) const { store("$ &= $", value); }
  void operator|=(const Expr& value) const { store("$ |= $", value); }
  void operator^=(const Expr& value) const { store("$ ^= $", value); }
  void operator<<=(const Expr& value) const { store("$ <<= $", value); }
  void operator>>=(const Expr& value) const { store("$ >>= $", value); }

 private:
  void store(const char* text, const Expr& value) const {
    kernel_.add(text, {place_.spelling(), value}, {.stored = place_.name()});
  }

  KernelBuilder kernel_;
  Place place_;
};

inline KernelBuilder::Target KernelBuilder::operator[](const Place& place) const {
  return {*this, place};
}

}  // namespace kernport::build
