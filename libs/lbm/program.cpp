#include "lbm/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <span>

#include "lbm/callers_text.hpp"
#include "lbm/lattices.hpp"
#include "lbm/problem.hpp"

namespace kernport::lbm {
namespace {

constexpr std::string_view method[] = {
#include "lattice.kern.inc"
    ,
#include "collision.kern.inc"
    ,
#include "boundaries.kern.inc"
};

constexpr std::string_view file_name = "flow.kern";

class Writer {
 public:
  explicit Writer(const Problem& problem)
      : problem_(problem), lattice_(facts_of(problem.lattice)) {}

  Result<FlowProgram> write() {
    KERNPORT_TRY(check_declarations(problem_.declarations));
    // From the first line on, so that theirs keep their numbers, and their rules win over this.
    quote("the declarations", "boundary * = periodic; " + problem_.declarations);
    write_model();
    write_fields();
    KERNPORT_TRY(write_expressions());
    KERNPORT_TRY(write_boundaries());
    for (const std::string_view part : method) line("\n{}", part);
    line("init {{ start }}");
    line("step {{ {}collide; swap along, against }}",
         std::ranges::any_of(problem_.boundaries, is_listed)
             ? "reflect; return_against; return_along; "
             : "");

    Result<Program> parsed = Program::parse(text_, std::string(file_name));
    if (!parsed) return Failure(blamed(std::move(parsed.error())));
    return FlowProgram{std::move(text_), std::move(*parsed)};
  }

 private:
  // Lines that the caller wrote.
  struct Quotation {
    std::string what;
    long first_line;
    long last_line;
  };

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...) + '\n';
  }

  long lines_written() const { return static_cast<long>(std::ranges::count(text_, '\n')); }

  void quote(std::string what, std::string_view lines) {
    const long first = lines_written() + 1;
    line("{}", lines);
    quotations_.push_back({std::move(what), first, lines_written()});
  }

  Error blamed(Error error) const {
    if (!error.message.starts_with(file_name)) return error;
    const long number = std::strtol(error.message.c_str() + file_name.size() + 1, nullptr, 10);
    for (const Quotation& each : quotations_)
      if (each.first_line <= number && number <= each.last_line)
        error.message = fmt::format("in {}: {}", each.what, error.message);
    return error;
  }

  const char* real() const { return problem_.storage == Storage::f64 ? "f64" : "f32"; }

  void write_model() {
    std::vector<Direction> directions = forward_directions(lattice_);
    directions.push_back({});
    std::vector<std::string> rows;
    rows.reserve(directions.size());
    for (const Direction& e : directions)
      rows.push_back(fmt::format("[{}]", fmt::join(std::span(e).last(lattice_.rank), ",")));
    line("const directions = [{}]", fmt::join(rows, ", "));
    line("const weight_by_length = {}", lattice_.weight_by_length);
    line("const has_two_times = {}", problem_.collision == Collision::trt);
    line("const is_regularised = {}", problem_.collision == Collision::regularised);
    line("const has_eddies = {}", problem_.smagorinsky > 0);
    line("const is_forced = {}", !problem_.body_force.empty());
    for (const Parameter& parameter : parameters_of(problem_))
      line("param {} = {}", parameter.name, parameter.value);
  }

  void write_fields() {
    // In f16 this keeps small populations normal, and leaves the whole numbers from 1024 to 2048
    // for a cell that has diverged to count its steps.
    const bool is_half = problem_.storage == Storage::f16;
    const char* stored = is_half ? "f16" : real();
    line("const scale = {}", is_half ? 1024 : 1);
    line("field rest : {}[{}]", stored, lattice_.rank);
    line("field along, against : {}[{}](pairs)", stored, lattice_.rank);
    line("field mask : u8[{}]", lattice_.rank);
    line("field pressure : {}[{}]", stored, lattice_.rank);
    line("field velocity : {}[{}](axes)", stored, lattice_.rank);
    line("array rim : i32[?, axes]");
    line("function real(value) = {}(value)", real());
  }

  // What an expression is put in, so that one of the wrong size is refused in its own line.
  static constexpr std::string_view as_vector = "[-0.0 for axis in range(axes)] + real({})";
  static constexpr std::string_view as_scalar = "([-0.0] + real({}))(0)";
  static constexpr std::string_view as_truth = "([true] and ({}))(0)";

  Result<> write_function(std::string what, std::string_view head, std::string_view form,
                          std::string_view expression) {
    KERNPORT_TRY(check_expression(what, expression));
    std::string value(expression.empty() ? "0" : expression);
    if (value.find('#') != std::string::npos) value += '\n';
    quote(std::move(what),
          fmt::format("function {} = {}", head, fmt::format(fmt::runtime(form), value)));
    return {};
  }

  Result<> write_expressions() {
    KERNPORT_TRY(
        write_function("the body force", "body_force(x, t)", as_vector, problem_.body_force));
    KERNPORT_TRY(write_function("the initial velocity", "initial_velocity(x)", as_vector,
                                problem_.initial_velocity));
    return write_function("the initial pressure", "initial_pressure(x)", as_scalar,
                          problem_.initial_pressure);
  }

  // A fact for each number of the mask, from 0.
  template <class Test>
  void write_table(std::string_view name, Test test) {
    std::string items = "0";
    for (const Boundary& boundary : problem_.boundaries) items += test(boundary) ? ", 1" : ", 0";
    line("const {} = [{}]", name, items);
  }

  // A function for each boundary that has this member, and one that picks among them by number.
  Result<> write_member(std::string_view name, std::string Boundary::*member,
                        std::string_view arguments, std::string_view form,
                        std::string_view otherwise) {
    std::string choices;
    int number = 0;
    for (const Boundary& boundary : problem_.boundaries) {
      ++number;
      if ((boundary.*member).empty()) continue;
      const std::string head = fmt::format("{}_{}({})", name, number, arguments);
      KERNPORT_TRY(write_function(fmt::format("'{}' of boundary {}", name, number), head, form,
                                  boundary.*member));
      choices += fmt::format("  if n == {} {{ return {} }}\n", number, head);
    }
    line("function boundary_{}(n, {}) {{\n{}  return {}\n}}", name, arguments, choices, otherwise);
    return {};
  }

  Result<> write_boundaries() {
    write_table("is_listed", is_listed);
    write_table("is_curved", [](const Boundary& each) { return !each.distance.empty(); });
    write_table("has_pressure", [](const Boundary& each) { return !each.pressure.empty(); });
    KERNPORT_TRY(
        write_member("where", &Boundary::where, "x", as_truth, "boundary_distance(n, x) <= 0"));
    KERNPORT_TRY(write_member("distance", &Boundary::distance, "x", as_scalar, "1"));
    KERNPORT_TRY(write_member("velocity", &Boundary::velocity, "x, t", as_vector,
                              "[0 for axis in range(axes)]"));
    return write_member("pressure", &Boundary::pressure, "x, t", as_scalar, "0");
  }

  const Problem& problem_;
  const LatticeFacts& lattice_;
  std::string text_;
  std::vector<Quotation> quotations_;
};

}  // namespace

Result<FlowProgram> write_program(const Problem& problem) { return Writer(problem).write(); }

}  // namespace kernport::lbm
