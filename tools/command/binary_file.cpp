#include "binary_file.hpp"

#include "console.hpp"
#include "platform/system.hpp"
#include "platform/terminal.hpp"
#include "support/whole_file.hpp"

namespace kernport::command {

Result<Binary> build_binary(const Program& program, const SourceFlags& flags,
                            const Builder& build) {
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

Result<> write_output(const std::string& program_path, const Destination& to,
                      std::string_view bytes) {
  const std::filesystem::path path = platform::path_from(to.path);
  if (std::error_code missing;
      std::filesystem::equivalent(platform::path_from(program_path), path, missing))
    return refuse("'{}' is the program itself: give {} another file", to.path, to.flag);
  return platform::without_interruption([&]() -> Result<> {
    KERNPORT_LET(file, WholeFile::create(path));
    KERNPORT_TRY(file.write(bytes));
    return file.commit();
  });
}

Result<> write_binary(const Program& program, const SourceFlags& flags, const Builder& build,
                      const Destination& to) {
  KERNPORT_LET(binary, build_binary(program, flags, build));
  return write_output(flags.file, to,
                      {reinterpret_cast<const char*>(binary.data()), binary.size()});
}

}  // namespace kernport::command
