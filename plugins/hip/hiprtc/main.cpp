// kernport-hiprtc DIRECTORY: answers one request of the hip plugin with hiprtc. It is a program of
// its own because hiprtc crashes on an architecture that it does not know, and may abort in a
// process where another library uses LLVM.
#include <fmt/core.h>

#include <cstdlib>
#include <kernport/sdk/library.hpp>

#include "hip_api.hpp"
#include "job.hpp"
#include "shared/cuda_family/program.hpp"

namespace kernport::hip {
namespace {

struct Hiprtc : sdk::Symbols {
  KERNPORT_SYMBOL(hiprtcGetErrorString);
  KERNPORT_SYMBOL(hiprtcCreateProgram);
  KERNPORT_SYMBOL(hiprtcDestroyProgram);
  KERNPORT_SYMBOL(hiprtcAddNameExpression);
  KERNPORT_SYMBOL(hiprtcCompileProgram);
  KERNPORT_SYMBOL(hiprtcGetLoweredName);
  KERNPORT_SYMBOL(hiprtcGetProgramLogSize);
  KERNPORT_SYMBOL(hiprtcGetProgramLog);
  KERNPORT_SYMBOL(hiprtcGetCodeSize);
  KERNPORT_SYMBOL(hiprtcGetCode);

  [[nodiscard]] Result<> check(hiprtcResult code) const {
    if (code == HIPRTC_SUCCESS) return {};
    return sdk::fail(
        code == HIPRTC_ERROR_OUT_OF_MEMORY ? Status::out_of_memory : Status::vendor_failed,
        fmt::format("hiprtc failed: {}", hiprtcGetErrorString(code)), code);
  }
};

struct HiprtcCalls {
  using Handle = hiprtcProgram;
  static constexpr auto create = &Hiprtc::hiprtcCreateProgram;
  static constexpr auto destroy = &Hiprtc::hiprtcDestroyProgram;
  static constexpr auto add_expression = &Hiprtc::hiprtcAddNameExpression;
  static constexpr auto compile = &Hiprtc::hiprtcCompileProgram;
  static constexpr auto get_symbol = &Hiprtc::hiprtcGetLoweredName;
  static constexpr auto get_log_size = &Hiprtc::hiprtcGetProgramLogSize;
  static constexpr auto get_log = &Hiprtc::hiprtcGetProgramLog;
  static constexpr auto out_of_memory = HIPRTC_ERROR_OUT_OF_MEMORY;
  static constexpr const char* name = "hiprtc";
};

Result<sdk::Compiled> compile(const Request& request) {
  const auto hiprtc = sdk::load_symbols<Hiprtc>(request.library);
  if (!hiprtc) {
    return sdk::fail(Status::not_found, "hiprtc cannot be used: " + hiprtc.error().message);
  }
  return cuda_family::Program<Hiprtc, HiprtcCalls>(*hiprtc).compile(
      request.source, request.expressions, hiprtc->hiprtcGetCodeSize, hiprtc->hiprtcGetCode);
}

Result<> answer(const std::filesystem::path& directory) {
  KERNPORT_LET(request, receive<Request>(directory));
  // What hiprtc leaves behind when it crashes then goes with the directory.
  setenv("TMPDIR", directory.c_str(), 1);
  auto compiled = compile(request);
  if (compiled) return send(directory, Reply{.compiled = std::move(*compiled)});
  const Error& error = compiled.error();
  return send(directory, Reply{static_cast<kernport_status>(error.status),
                               error.vendor_code,
                               error.message,
                               {.log = error.log}});
}

}  // namespace
}  // namespace kernport::hip

int main(int count, char** words) {
  if (count != 2) {
    fmt::print(stderr, "kernport-hiprtc is for kernport's hip plugin to start\n");
    return 2;
  }
  const kernport::Result<> answered = kernport::hip::answer(words[1]);
  if (!answered) fmt::print(stderr, "{}\n", answered.error().message);
  return answered ? 0 : 1;
}
