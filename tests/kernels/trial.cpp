// Gives both sides the same inputs, and compares all that they leave behind.
#include "kernels/trial.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "codegen/language/parse.hpp"
#include "support/reference/interpreter.hpp"

namespace kernport::test {
namespace {

using testing::AssertionResult;

// One field's elements, bound in the midst of random guard cells.
class GuardedArray {
 public:
  GuardedArray(Dice& dice, const View& view, const Numbers& elements)
      : view_(view), host_(random_numbers(dice, elements.type(), end_of(view) + 64)) {
    host_ = image_with(elements);
    before_ = host_;
  }

  void bind_in_place(const Simulation& simulation, const std::string& field) {
    std::byte* const first = host_.data() + view_.address_of(0) * host_.element_size();
    unwrap(simulation.bind(field, {kernport_type(host_.type()), first, count_of(view_.shape)}));
  }

  void bind_a_copy(const Simulation& simulation, const std::string& field) {
    unwrap(copy_.emplace(simulation.device(), host_).bind(simulation, field, view_));
  }

  AssertionResult holds_only(const Numbers& elements) const {
    const Numbers now = copy_ ? copy_->contents() : host_;
    Numbers viewed = elements;
    for (std::size_t at = 0; at < viewed.size(); ++at) viewed.set(at, now[view_.address_of(at)]);
    AssertionResult result = same(viewed, elements, view_.shape);
    if (result)
      result = same(now, image_with(elements), {std::int64_t(now.size())}) << ", a guard cell";
    return result << fmt::format(" (offset {}, strides {})", view_.offset, view_.strides);
  }

 private:
  static std::size_t end_of(const View& view) {
    std::int64_t last = view.offset;
    for (std::size_t axis = 0; axis < view.shape.size(); ++axis)
      last += (view.shape[axis] - 1) * std::max<std::int64_t>(view.strides[axis], 0);
    return std::size_t(last + 1);
  }

  Numbers image_with(const Numbers& elements) const {
    Numbers image = before_;
    for (std::size_t at = 0; at < elements.size(); ++at)
      image.set(view_.address_of(at), elements[at]);
    return image;
  }

  View view_;
  Numbers host_;
  Numbers before_ = host_;
  std::optional<Memory> copy_;
};

class Comparison {
 public:
  Comparison(const Device& device, const Trial& trial)
      : trial_(trial),
        dice_(trial.data_seed),
        program_(unwrap(codegen::parse(trial.text, "trial"))),
        state_(initial_state(program_, trial.shape)),
        simulation_(simulate(device, trial.text, trial.shape, trial.schedule)) {}

  AssertionResult run() {
    for (std::size_t at = 0; at < program_.fields.size(); ++at)
      fill(program_.fields[at], state_.fields[at]);
    for (std::size_t at = 0; at < program_.parameters.size(); ++at)
      if (dice_.one_in(2)) change(program_.parameters[at], state_.parameters[at]);

    const Result<State> expected = interpret(program_, state_, trial_.steps);
    const Result<> ran = simulation_.run(trial_.steps);
    // A refusal comes before anything runs, so it leaves the fields as they were.
    if (AssertionResult ended = expected ? succeeded(ran) : failed_with(ran, Status::bad_input);
        !ended)
      return ended << (expected ? "" : ", but " + expected.error().message);
    if (trial_.fused_steps > 0)
      if (AssertionResult fused = has_fused(unwrap(expected)); !fused) return fused;
    return matches(expected ? *expected : state_);
  }

 private:
  Shape shape_of(const codegen::Field& field) const {
    return with_components(trial_.shape, field.components);
  }

  Numbers draw(Type type, std::size_t count) {
    return (trial_.fused_steps > 0 ? modest_numbers : random_numbers)(dice_, type, count);
  }

  // The sweeps had work if leaving them out would change a good part of some field.
  AssertionResult has_fused(const State& expected) const {
    const std::uint64_t fused = simulation_.info().fused_steps;
    if (fused < trial_.fused_steps)
      return testing::AssertionFailure() << fused << " steps were fused";
    State skipped = state_;
    skipped.iteration = fused;
    skipped = unwrap(interpret(program_, skipped, trial_.steps - fused));
    for (std::size_t field = 0; field < expected.fields.size(); ++field) {
      const Numbers& elements = expected.fields[field];
      std::size_t changed = 0;
      for (std::size_t at = 0; at < elements.size(); ++at)
        changed +=
            elements[at] != skipped.fields[field][at] && std::isfinite(value_of(elements[at]));
      if (8 * changed > count_of(trial_.shape)) return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the sweeps had no work";
  }

  void fill(const codegen::Field& field, Numbers& elements) {
    elements = draw(field.type, elements.size());
    const bool dense = trial_.storage == Storage::dense;
    if (trial_.storage == Storage::owned || (!dense && dice_.one_in(5)))
      return write(simulation_, field.name, elements);
    const View view = (dense ? dense_view : strided_view)(dice_, shape_of(field));
    GuardedArray& array = bound_.try_emplace(field.name, dice_, view, elements).first->second;
    if (dense && (simulation_.device().info().features & KERNPORT_FEATURE_HOST_MEMORY) != 0)
      array.bind_in_place(simulation_, field.name);
    else
      array.bind_a_copy(simulation_, field.name);
  }

  void change(const codegen::Parameter& parameter, Number& value) {
    const Number fresh = draw(parameter.type.value_or(Type::f64), 1)[0];
    set(simulation_, parameter.name, fresh);
    value = convert(fresh, value.type);
  }

  AssertionResult matches(const State& expected) const {
    for (std::size_t at = 0; at < program_.fields.size(); ++at) {
      const codegen::Field& field = program_.fields[at];
      const Numbers& elements = expected.fields[at];
      if (const auto bound = bound_.find(field.name); bound != bound_.end())
        if (AssertionResult result = bound->second.holds_only(elements); !result)
          return result << " in the array bound to " << field.name;
      if (auto result = same(read(simulation_, field.name), elements, shape_of(field)); !result)
        return result << " in field " << field.name;
    }
    for (std::size_t at = 0; at < program_.totals.size(); ++at) {
      const std::string& name = program_.totals[at].name;
      if (expected.totals[at] && total(simulation_, name) != *expected.totals[at])
        return testing::AssertionFailure()
               << name << " is " << total(simulation_, name) << ", not " << *expected.totals[at];
    }
    return testing::AssertionSuccess();
  }

  const Trial& trial_;
  Dice dice_;
  codegen::Program program_;
  State state_;
  std::map<std::string, GuardedArray> bound_;
  Simulation simulation_;
};

}  // namespace

AssertionResult agrees_with_reference(const Device& device, const Trial& trial) {
  AssertionResult result = testing::AssertionFailure();
  try {
    result = Comparison(device, trial).run();
  } catch (const std::exception& error) {
    result << error.what();
  }
  constexpr std::array storages = {"owned", "dense", "strided"};
  return result << fmt::format("\nshape {}, schedule \"{}\", {} arrays, {} steps, data seed {}\n{}",
                               trial.shape, trial.schedule, storages.at(std::size_t(trial.storage)),
                               trial.steps, trial.data_seed, trial.text);
}

}  // namespace kernport::test
