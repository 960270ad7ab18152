// kernport emit.
#include "binary_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "program_file.hpp"
#include "values.hpp"

namespace kernport::command {

Result<> emit(const EmitFlags& flags) {
  KERNPORT_LET(schedule, parse_schedule(flags.source.schedule));
  KERNPORT_LET(program, read_program(flags.source.file));
  KERNPORT_LET(offline, Compiler::open(flags.source.backend, flags.source.architecture));
  KERNPORT_LET(source, program.emit(offline, schedule));
  KERNPORT_TRY(print(source));
  if (!flags.binary) return {};
  const Builder build = [&](const Compiler& compiler) { return compiler.compile({source}); };
  return write_binary(program, flags.source, build, {*flags.binary, "--binary"});
}

}  // namespace kernport::command
