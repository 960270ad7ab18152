// What can be stored to: fields, arrays, states and variables.
#pragma once

#include <kernport/builder/expression.hpp>

namespace kernport::build {

// One of those, or a neighbour, cell or component of one. It is a place, not a value: it is read
// anew each time that it becomes an Expr or an operand.
class Place {
 public:
  Place(const Place&) = default;
  // `f(0) = f(1)` looks like a store, so it must not compile. A store is `kernel[f(0)] = f(1)`.
  Place& operator=(const Place&) & = default;

  // A field's neighbour, u[{1, 0, -1}], or an array's cell, rows[{i, 2}]. One needs no braces.
  Place operator[](const Exprs& indices) const {
    return followed_by('[' + detail::slots(indices.size(), ",") + ']', indices);
  }

  // A component: f(3), s(0, 1), or f[{1, 0}](3).
  Place operator()(const Expr& component) const { return followed_by("($)", component); }
  Place operator()(const Expr& row, const Expr& column) const {
    return followed_by("($, $)", {row, column});
  }

  operator Expr() const {
    detail::Node read = node();
    read.place = name_;
    read.time = origin_->statement_count;
    return Expr(detail::make(std::move(read)));
  }

  // As Simulation::write and read take it.
  const std::string& name() const { return name_; }

  // What a built-in function reaches that takes the place itself, and then the arguments.
  Place through(const std::string& function, Exprs arguments, detail::Named named = {}) const {
    std::string text = arguments.empty() ? "" : ", " + detail::slots(arguments.size());
    text += detail::add_named(arguments, named);
    Place place = followed_by(text + ')', arguments);
    place.text_.insert(0, function + '(');
    place.built_in_ = function;
    return place;
  }

  // Its text, which reads nothing.
  Expr spelling() const { return Expr(detail::make(node())); }

 private:
  friend class Builder;
  friend class KernelBuilder;

  Place(const std::string& name, std::shared_ptr<const detail::Origin> origin)
      : name_(name), text_(name), origin_(std::move(origin)) {}

  // A local has no name until it is printed, so `key` tells it from other places.
  Place(const Expr& local, std::string key, std::shared_ptr<const detail::Origin> origin)
      : name_(std::move(key)), text_("$"), operands_(local), origin_(std::move(origin)) {}

  Place followed_by(const std::string& suffix, const Exprs& operands) const {
    Place place = *this;
    place.text_ += suffix;
    place.operands_ = detail::joined(operands_, operands);
    return place;
  }

  detail::Node node() const {
    return detail::with_operands({.text = text_, .built_in = built_in_, .origin = origin_},
                                 operands_);
  }

  std::string name_;
  std::string text_;
  Exprs operands_;
  std::string built_in_;
  std::shared_ptr<const detail::Origin> origin_;
};

using Field = Place;

[[nodiscard]] inline Expr extent(const Place& array, int axis) {
  return detail::call("extent", {array.spelling(), axis});
}

// A field's cell by its coordinates, and the field between its cells.
[[nodiscard]] inline Place at(const Field& field, const Exprs& cell) {
  return field.through("at", cell);
}
[[nodiscard]] inline Expr sample_nearest(const Field& field, const Exprs& point) {
  return field.through("sample_nearest", point);
}
[[nodiscard]] inline Expr sample_linear(const Field& field, const Exprs& point) {
  return field.through("sample_linear", point);
}
[[nodiscard]] inline Expr sample_cubic(const Field& field, const Exprs& point) {
  return field.through("sample_cubic", point);
}
[[nodiscard]] inline Expr sample_texture(const Field& field, const Exprs& point) {
  return field.through("sample_texture", point);
}

// The named arguments, as in restrict(r, {.factor = 4}).
struct Coarsening {
  std::optional<Expr> factor = {};
  std::optional<Expr> vertex = {};
};

// A field of a finer grid, and of a coarser one.
[[nodiscard]] inline Expr restrict(const Field& fine, const Coarsening& named = {}) {
  return fine.through("restrict", {}, {{"factor", named.factor}, {"vertex", named.vertex}});
}
[[nodiscard]] inline Expr prolong(const Field& coarse, const Coarsening& named = {}) {
  return coarse.through("prolong", {}, {{"factor", named.factor}, {"vertex", named.vertex}});
}

}  // namespace kernport::build
