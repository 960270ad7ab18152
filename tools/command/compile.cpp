// kernport compile.
#include "commands.hpp"
#include "console.hpp"
#include "platform/system.hpp"
#include "platform/terminal.hpp"
#include "program_file.hpp"
#include "support/whole_file.hpp"

namespace kernport::command {
namespace {

Result<Binary> build(const Program& program, const EmitFlags& flags) {
  KERNPORT_LET(compiler, Compiler::open(flags.backend, flags.architecture));
  Result<Binary> binary = program.compile(compiler, flags.schedule);
  if (binary || binary.error().status != Status::unsupported || !flags.architecture.empty())
    return binary;

  // Some compilers are part of a driver, and need its device.
  const auto device = Device::open({.backend = flags.backend, .features = program.info().features});
  if (!device) return binary;
  KERNPORT_LET(of_device, device->compiler());
  return program.compile(of_device, flags.schedule);
}

Result<> save(const Binary& binary, const std::string& path) {
  KERNPORT_LET(file, WholeFile::create(platform::path_from(path)));
  KERNPORT_TRY(file.write(binary));
  return file.commit();
}

}  // namespace

Result<> compile(const CompileFlags& flags) {
  if (std::error_code missing; std::filesystem::equivalent(
          platform::path_from(flags.source.file), platform::path_from(flags.output), missing))
    return refuse("'{}' is the program itself: give -o another file", flags.output);
  KERNPORT_LET(program, read_program(flags.source.file));
  const Result<Binary> binary = build(program, flags.source);
  if (!binary) return Failure(binary.error());
  return platform::without_interruption([&] { return save(*binary, flags.output); });
}

}  // namespace kernport::command
