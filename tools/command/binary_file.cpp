#include "binary_file.hpp"

#include "console.hpp"
#include "platform/system.hpp"
#include "platform/terminal.hpp"
#include "support/whole_file.hpp"

namespace kernport::command {
namespace {

Result<Binary> build_for(const Program& program, const SourceFlags& flags, const Builder& build) {
  KERNPORT_LET(compiler, Compiler::open(flags.backend, flags.architecture));
  Result<Binary> binary = build(compiler);
  if (binary || binary.error().status != Status::unsupported || !flags.architecture.empty())
    return binary;

  // Some compilers are part of a driver, and need its device.
  const auto device = Device::open({.backend = flags.backend, .features = program.info().features});
  if (!device) return binary;
  KERNPORT_LET(of_device, device->compiler());
  return build(of_device);
}

Result<> save(const Binary& binary, const std::string& path) {
  KERNPORT_LET(file, WholeFile::create(platform::path_from(path)));
  KERNPORT_TRY(file.write(binary));
  return file.commit();
}

}  // namespace

Result<> write_binary(const Program& program, const SourceFlags& flags, const Builder& build,
                      const std::string& path, std::string_view flag) {
  if (std::error_code missing; std::filesystem::equivalent(platform::path_from(flags.file),
                                                           platform::path_from(path), missing))
    return refuse("'{}' is the program itself: give {} another file", path, flag);
  const Result<Binary> binary = build_for(program, flags, build);
  if (!binary) return Failure(binary.error());
  return platform::without_interruption([&] { return save(*binary, path); });
}

}  // namespace kernport::command
