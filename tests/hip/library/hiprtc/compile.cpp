// hiprtc's functions, over g++.
#include <dlfcn.h>

#include <cstdlib>
#include <kernport/sdk/files.hpp>
#include <kernport/sdk/process.hpp>

#include "exported.hpp"
#include "steps.hpp"

struct _hiprtcProgram {
  kernport::sdk::Source source;
  std::vector<std::string> expressions;
  std::vector<std::string> symbols;
  std::string log;
  std::string code;
};

namespace kernport::test::hip {
namespace {

namespace fs = std::filesystem;

fs::path language_header() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&language_header), &library);
  return fs::canonical(library.dli_fname).parent_path() / "../include/language.hpp";
}

// Takes the option that names it out. Like AMD's, this hiprtc crashes on one that it does not know.
std::string take_architecture(std::vector<std::string>& options) {
  constexpr std::string_view prefix = "--offload-arch=";
  std::string processor;
  std::erase_if(options, [&](const std::string& option) {
    if (!option.starts_with(prefix)) return false;
    processor = option.substr(0, option.find(':')).substr(prefix.size());
    return true;
  });
  if (processor != "gfx90a" && processor != "gfx942" && processor != "gfx1100") std::abort();
  return processor;
}

Result<> run_compiler(_hiprtcProgram& program, std::initializer_list<std::string> more) {
  const std::vector<fs::path> compilers = sdk::find_programs("g++");
  if (compilers.empty()) return sdk::fail(Status::not_found, "the test hiprtc needs g++");
  // Like AMD's, it contracts unless it is told not to. Only a processor with FMA shows that.
  std::vector<std::string> command{compilers.front().string(), "-ffp-contract=fast"};
  if (__builtin_cpu_supports("fma")) command.emplace_back("-mfma");
  command.insert(command.end(), program.source.options.begin(), program.source.options.end());
  command.insert(command.end(), more);
  KERNPORT_LET(exit, sdk::run_process(command));
  program.log += exit.output;
  if (exit.code != 0) return sdk::fail(Status::compile_failed, "");
  return {};
}

Result<std::string> compile(_hiprtcProgram& program) {
  const std::string architecture = take_architecture(program.source.options);
  KERNPORT_LET(directory, sdk::TemporaryDirectory::create());
  const auto file = [&](const char* name) { return (directory->path() / name).string(); };
  KERNPORT_TRY(sdk::write_headers(file("headers"), program.source.headers));
  KERNPORT_TRY(sdk::write_file(file("hip.cpp"), program.source.text));
  KERNPORT_TRY(run_compiler(
      program, {"-E", "-D__" + architecture + "__", "-include", language_header().string(), "-I",
                file("headers"), file("hip.cpp"), "-o", file("preprocessed")}));

  KERNPORT_LET(preprocessed, sdk::read_file(file("preprocessed")));
  const Unit unit = rewrite(preprocessed, architecture, program.expressions);
  KERNPORT_TRY(sdk::write_file(file("host.cpp"), unit.text));
  KERNPORT_TRY(run_compiler(
      program,
      {"-O1", "-fexpensive-optimizations", "-frounding-math", "-fPIC", "-fno-gnu-unique", "-shared",
       "-Wl,-z,defs,-Bsymbolic", "-w", file("host.cpp"), "-o", file("module.so")}));
  return package(file("module.so"), unit.kernels);
}

hiprtcResult give_size(const std::string& bytes, size_t* size) {
  *size = bytes.size();
  return HIPRTC_SUCCESS;
}

hiprtcResult give(const std::string& bytes, char* to) {
  bytes.copy(to, bytes.size());
  return HIPRTC_SUCCESS;
}

}  // namespace
}  // namespace kernport::test::hip

using namespace kernport::test::hip;

const char* hiprtcGetErrorString(hiprtcResult) { return "the test hiprtc failed"; }

hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* text, const char* name,
                                 int header_count, const char** headers,
                                 const char** header_names) {
  *program = new _hiprtcProgram{{text, name}};
  for (int at = 0; at < header_count; ++at)
    (*program)->source.headers.push_back({header_names[at], headers[at]});
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program) {
  delete *program;
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char* expression) {
  program->symbols.push_back(instance_name(program->expressions.size()));
  program->expressions.emplace_back(expression);
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count, const char** options) {
  program->source.options.assign(options, options + option_count);
  const kernport::Result<std::string> code = compile(*program);
  program->code = code.value_or("");
  if (!code) program->log += code.error().message;
  return code ? HIPRTC_SUCCESS : HIPRTC_ERROR_COMPILATION;
}

hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char* expression,
                                  const char** symbol) {
  const auto found = std::ranges::find(program->expressions, expression);
  if (found == program->expressions.end()) return HIPRTC_ERROR_INTERNAL_ERROR;
  *symbol = program->symbols[found - program->expressions.begin()].c_str();
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* size) {
  return give_size(program->log, size);
}
hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log) {
  return give(program->log, log);
}
hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* size) {
  return give_size(program->code, size);
}
hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code) { return give(program->code, code); }
