#include "codegen/lower/signature.hpp"

#include "codegen/lower/conversion.hpp"
#include "codegen/schedule/extents.hpp"

namespace kernport::codegen {

Value Signature::extent(int axis) const {
  return axis > last_axis() ? index(1) : along(Argument::extent, "extent", axis);
}

Value Signature::length(int grid, int axis) const {
  return writer_.scalar(
      {Argument::length, Type::i64, grid, axis},
      {grid == main_grid ? "" : program_.grids[grid].name, axis_name("length", axis).role});
}

Value Signature::parameter(int which, Type type) const {
  // Some dialects take no bool as a parameter.
  const Type passed = type == Type::boolean ? Type::i32 : type;
  const Value value =
      writer_.scalar({Argument::parameter, passed, which}, {program_.parameters[which].name});
  return convert(value, passed, type);
}

// A graph's arguments are fixed, so what changes from replay to replay lies in a buffer.
Value Signature::iteration() const {
  const SymbolId clock =
      writer_.parameter({Argument::clock, Type::i64}, Symbol::input, {.role = "step_clock"});
  const Value since = writer_.scalar({Argument::iteration, Type::i64}, {.role = "since_clock"});
  return writer_.named({.role = "iteration"}, writer_.load(clock, index(0)) + since);
}

SymbolId Signature::buffer(int array, Symbol::Kind kind) const {
  const Type type = program_.fields[array % program_.fields.size()].type;
  return writer_.parameter({Argument::field, stored_as(type), array}, kind,
                           name_of_array(array, ""));
}

Value Signature::row_start(int array, int component, const Point& cell) const {
  Value start = of_layout(Argument::offset, "offset", array, 0);
  for (int axis = 0; axis < last_axis(); ++axis) start = start + cell[axis] * stride(array, axis);
  if (component == 0) return start;
  return start + of_layout(Argument::component_stride, "component_stride", array, 0) * component;
}

Value Signature::column(int array, Value x) const {
  if (addressing_.contiguous) return x;
  return x * stride(array, last_axis());
}

Value Signature::stride(int array, int axis) const {
  return of_layout(Argument::stride, axis_name("stride", axis).role, array, axis);
}

Value Signature::address(int array, int component, std::span<const Value> cell) const {
  const auto own = [&](Argument::Kind kind, std::string role, int axis) {
    return writer_.scalar({kind, addressing_.index, array, axis},
                          name_of_array(array, std::move(role)));
  };
  Value sum = own(Argument::offset, "offset", 0);
  if (component != 0)
    sum = sum + own(Argument::component_stride, "component_stride", 0) * component;
  int axis = leading_axes(program_, program_.fields[array].grid);
  for (const Value& index : cell) {
    Value steps = index.to(addressing_.index);
    if (!addressing_.contiguous || &index != &cell.back())
      steps = steps * own(Argument::stride, axis_name("stride", axis).role, axis);
    sum = sum + steps;
    ++axis;
  }
  return sum;
}

// Division is slow enough on a GPU to delay every load, so the host sends its reciprocal.
Point Signature::locate_block(Value block) const {
  Point place = {index(0), index(0), index(0), index(0)};
  for (int axis = last_axis(); axis > 0; --axis) {
    const Value multiplier = of_blocks(Argument::block_multiplier, "multiplier", axis);
    const Value shift = of_blocks(Argument::block_shift, "shift", axis);
    const Value rest =
        (block.to(Type::u64) * multiplier.to(Type::u64) >> shift.to(Type::u64)).to(Type::u32);
    place[axis] = block - rest * of_blocks(Argument::block_count, "blocks", axis);
    block = rest;
  }
  place[0] = block;
  for (int axis = 0; axis <= last_axis(); ++axis)
    place[axis] = writer_.named(axis_name("block", axis), place[axis].to(addressing_.index));
  return place;
}

Value Signature::along(Argument::Kind kind, std::string_view role, int axis, int which) const {
  return writer_.scalar({kind, addressing_.index, which, axis}, axis_name(role, axis));
}

Name Signature::name_of_array(int array, std::string role) const {
  if (array >= std::ssize(program_.fields)) role.insert(0, role.empty() ? "out" : "out_");
  return {program_.fields[array % program_.fields.size()].name, std::move(role)};
}

Value Signature::of_blocks(Argument::Kind kind, std::string_view role, int axis) const {
  return writer_.scalar({.kind = kind, .type = Type::u32, .axis = axis}, axis_name(role, axis));
}

Value Signature::of_layout(Argument::Kind kind, std::string role, int array, int axis) const {
  const std::optional<int> speaker =
      kind == Argument::component_stride ? addressing_.component_speaker : addressing_.speaker;
  return writer_.scalar(
      {kind, addressing_.index, speaker.value_or(array), axis},
      speaker ? Name{.role = std::move(role)} : name_of_array(array, std::move(role)));
}

}  // namespace kernport::codegen
