// Kernel text, on through planning, lowering and printing, for loops and for groups. A comment on
// the first line may give the schedule.
#include "codegen/language/parse.hpp"
#include "fuzz/target.hpp"
#include "grid/kernels/ahead_of_time.hpp"
#include "plugins/cpu/dialect.hpp"
#include "plugins/shared/opencl_c/dialect.hpp"

namespace kernport::fuzz {
namespace {

grid::Target target_for(const sdk::Dialect& templates) {
  codegen::Dialect dialect = codegen::Dialect::read(templates.entries()).value();
  const bool is_gpu = dialect.model() == codegen::Dialect::Model::groups;
  return {std::move(dialect), {.is_gpu = is_gpu}};
}

codegen::ScheduleRequest schedule_in(std::string_view text) {
  if (!text.starts_with('#')) return {};
  text.remove_prefix(1);
  return codegen::parse_schedule(text.substr(0, text.find('\n')))
      .value_or(codegen::ScheduleRequest());
}

void fuzz_generator(std::string_view input) {
  static std::array targets = {
      target_for(cpu::make_dialect(32)),
      target_for(opencl_c::make_dialect({.shuffles = opencl_c::Shuffles::intel}))};

  const Result<codegen::Program> program = codegen::parse(input, "text");
  if (!program) return;
  for (grid::Target& target : targets) {
    target.request = schedule_in(input);
    // Steps may not fuse, and arrays may be too large. All else that parses has its source.
    if (const Result<std::string> source = emit(*program, target); !source)
      require(source.error().status == Status::bad_input || target.request.fusion.steps > 1,
              "a program can be printed", source.error().message);
  }
}

}  // namespace
}  // namespace kernport::fuzz

// A layout is worked out on an array that has no buffer. Nothing else of the runtime is linked.
void kernport_buffer_release(kernport_buffer*) {}

KERNPORT_FUZZ(kernport::fuzz::fuzz_generator)
