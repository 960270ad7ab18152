// kernport embed.
#include "binary_file.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "cxx_files.hpp"
#include "cxx_names.hpp"
#include "platform/system.hpp"
#include "program_file.hpp"

namespace kernport::command {
namespace {

Result<> check_namespace(std::string_view whole) {
  for (std::string_view rest = whole;;) {
    const std::string_view part = rest.substr(0, rest.find("::"));
    if (cxx_identifier(part) != part)
      return refuse("'{}' is not a namespace in ASCII, such as my::kernels", whole);
    if (part.size() == rest.size()) return {};
    rest.remove_prefix(part.size() + 2);
  }
}

// An architecture may hold colons of its own.
Result<Embedding::Code> compile_for(const std::string& target, const Program& program,
                                    const std::string& schedule) {
  const std::size_t colon = target.find(':');
  const SourceFlags flags{.backend = target.substr(0, colon),
                          .architecture = colon != target.npos ? target.substr(colon + 1) : ""};
  if (flags.backend.empty()) return refuse("--for '{}' names no backend", target);
  Result<Binary> binary = build_binary(program, flags, [&](const Compiler& compiler) {
    return program.compile(compiler, schedule);
  });
  if (binary) return Embedding::Code{flags.backend, std::move(*binary)};
  binary.error().message = fmt::format("cannot embed {}: {}", target, binary.error().message);
  return Failure(std::move(binary.error()));
}

}  // namespace

Result<> embed(const EmbedFlags& flags) {
  KERNPORT_TRY(check_namespace(flags.outer_namespace));
  KERNPORT_LET(text, read_text(flags.file));
  KERNPORT_LET(program, parse_program(text, flags.file));
  const std::filesystem::path file = platform::path_from(flags.file);
  Embedding embedding{platform::text_of(file.filename()),
                      flags.outer_namespace + "::" + cxx_identifier(platform::text_of(file.stem())),
                      text, program};
  for (const std::string& target : flags.targets) {
    KERNPORT_LET(code, compile_for(target, program, flags.schedule));
    embedding.codes.push_back(std::move(code));
  }
  KERNPORT_TRY(write_output(flags.file, {flags.output + ".cpp", "-o"}, cxx_source(embedding)));
  return write_output(flags.file, {flags.output + ".hpp", "-o"}, cxx_header(embedding));
}

}  // namespace kernport::command
