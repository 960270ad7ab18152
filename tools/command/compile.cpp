// kernport compile.
#include "binary_file.hpp"
#include "commands.hpp"
#include "program_file.hpp"
#include "values.hpp"

namespace kernport::command {

Result<> compile(const CompileFlags& flags) {
  KERNPORT_LET(schedule, parse_schedule(flags.source.schedule));
  KERNPORT_LET(program, read_program(flags.source.file));
  const Builder build = [&](const Compiler& compiler) {
    return program.compile(compiler, schedule);
  };
  return write_binary(program, flags.source, build, {flags.output, "-o"});
}

}  // namespace kernport::command
