// Boundary rules, where they hold, and for which fields.
#pragma once

#include <kernport/builder/place.hpp>
#include <optional>

namespace kernport::build {

// What a read beyond the edge gives.
struct Rule {
  const char* name;
  std::optional<Expr> value = {};
};

inline const Rule periodic{"periodic"}, nearest{"nearest"}, reflect{"reflect"}, mirror{"mirror"};
inline const Rule halo{"halo"};
[[nodiscard]] inline Rule constant(const Expr& value) { return {"constant", value}; }
[[nodiscard]] inline Rule dirichlet(const Expr& value) { return {"dirichlet", value}; }
[[nodiscard]] inline Rule neumann(const Expr& slope) { return {"neumann", slope}; }

// Both `odd_mirror` and `odd_mirror(value)`.
struct OddMirror : Rule {
  [[nodiscard]] Rule operator()(const Expr& about) const { return {name, about}; }
};
inline const OddMirror odd_mirror{{"odd_mirror"}};

// Where a rule holds: axis(1), or one side of it such as axis(1).low().
class Faces {
 public:
  constexpr explicit Faces(int axis, const char* side = "") : axis_(axis), side_(side) {}

  constexpr Faces low() const { return Faces(axis_, " low"); }
  constexpr Faces high() const { return Faces(axis_, " high"); }
  std::string text() const { return " axis " + std::to_string(axis_) + side_; }

 private:
  int axis_;
  const char* side_;
};

[[nodiscard]] constexpr Faces axis(int number) { return Faces(number); }

// Or it holds in the cells where a value is not 0.
struct Mask {
  Expr marks;
};

[[nodiscard]] inline Mask where(const Expr& marks) { return {marks}; }

// What a rule is for: a field or a component, a list of fields, or `every_field`.
struct FieldList {
  FieldList(const Field& field) : fields({field}) {}
  FieldList(std::initializer_list<Field> list) : fields(list) {}
  FieldList(std::vector<Field> list) : fields(std::move(list)) {}
  explicit FieldList(std::nullopt_t) {}

  std::optional<std::vector<Field>> fields;  // none for all
};

inline const FieldList every_field(std::nullopt);

}  // namespace kernport::build
