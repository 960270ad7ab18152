// CLBlast's C interface. It compiles a routine's kernels at its first call in a context.
#include "clblast.hpp"

#include <fmt/core.h>

#include "backend.hpp"
#include "shared/blas/forwarding.hpp"

namespace kernport::opencl::clblast {
namespace {

using namespace blas_forwarding;

// Below this, its codes are its own and not OpenCL's.
constexpr int first_own_code = -1000;

std::string symbol(kernport_blas_routine routine, kernport_blas_type type) {
  switch (routine) {
    // It exports these, but they only say that they are not implemented.
    case KERNPORT_BLAS_ROTG:
    case KERNPORT_BLAS_ROTMG:
    case KERNPORT_BLAS_ROT:
    case KERNPORT_BLAS_ROTM:
    case KERNPORT_BLAS_TBSV:
    case KERNPORT_BLAS_TPSV:
    // Of equal elements it does not give the first.
    case KERNPORT_BLAS_IAMAX:
    // Its squares overflow.
    case KERNPORT_BLAS_NRM2: return "";
    // It would store a complex number, and count the offset in those.
    case KERNPORT_BLAS_ASUM:
      if (type > KERNPORT_BLAS_F64) return "";
  }
  return "CLBlast" + capital_name(routine, type);
}

Result<Functions> load() {
  const char* const variable = "KERNPORT_CLBLAST";
  KERNPORT_LET(library,
               open_first("CLBlast", variable,
                          files_named(sdk::on_windows ? "clblast.dll" : "libclblast.so.1")));
  if (library.symbol("CLBlastSgemm") == nullptr)
    return unusable(variable,
                    library.location() + " is not CLBlast: set " + variable + " to its file");
  return Functions(library, symbol);
}

Result<kernport_blas_library> open(Device& device) {
  const Result<Functions>& functions = sdk::once<load>();
  if (!functions) return Failure(functions.error());
  constexpr std::uint32_t singles = KERNPORT_BLAS_SINGLE | 1 << KERNPORT_BLAS_COMPLEX_F32;
  const bool has_f64 = (device.features & KERNPORT_FEATURE_F64) != 0;
  kernport_blas_library library =
      functions->describe("CLBlast", has_f64 ? std::uint32_t{KERNPORT_BLAS_FOUR} : singles);
  library.shortcomings = KERNPORT_BLAS_NO_NEGATIVE_INCREMENTS |
                         KERNPORT_BLAS_READS_Y_IF_BETA_IS_ZERO |
                         KERNPORT_BLAS_NO_BANDS_OF_ONE_DIAGONAL | KERNPORT_BLAS_REACHES_BEYOND_X;
  return library;
}

cl_mem memory(const Operand& operand) { return sdk::object<Buffer>(operand.buffer).memory.get(); }
std::size_t size(std::int64_t number) { return static_cast<std::size_t>(number); }

template <class Number, class Real>
int run(void* function, cl_command_queue queue, const Call& call) {
  Number alpha, beta;
  std::memcpy(&alpha, rounded<Real>(call.alpha).data(), sizeof alpha);
  std::memcpy(&beta, rounded<Real>(call.beta).data(), sizeof beta);
  cl_event* const no_event = nullptr;
#define KERNPORT_INVOKE(...) call_as<int>(function __VA_ARGS__, &queue, no_event)
#define KERNPORT_PASS_layout(member) , static_cast<int>(KERNPORT_BLAS_COLUMN_MAJOR)
#define KERNPORT_PASS_transpose(member) , static_cast<int>(call.member)
#define KERNPORT_PASS_triangle KERNPORT_PASS_transpose
#define KERNPORT_PASS_diagonal KERNPORT_PASS_transpose
#define KERNPORT_PASS_side KERNPORT_PASS_transpose
#define KERNPORT_PASS_size(member) , size(call.member)
#define KERNPORT_PASS_number(member) , member
#define KERNPORT_PASS_real(member) , static_cast<Real>(call.member.real)
#define KERNPORT_PASS_place(member) , memory(call.member), size(call.member.offset)
#define KERNPORT_PASS_vector(member) KERNPORT_PASS_place(member), size(call.member.step)
#define KERNPORT_PASS_matrix KERNPORT_PASS_vector
#define KERNPORT_PASS_batch(member) KERNPORT_PASS_matrix(member), size(call.member.batch_stride)
  // A result comes before the vectors.
  if (call.result.buffer != nullptr && call.y.buffer != nullptr)
    return KERNPORT_INVOKE(KERNPORT_BLAS_EACH(KERNPORT_BLAS_PASS, n, result, x, y));
  if (call.result.buffer != nullptr)
    return KERNPORT_INVOKE(KERNPORT_BLAS_EACH(KERNPORT_BLAS_PASS, n, result, x));
  switch (call.routine) { KERNPORT_BLAS_ROUTINES(KERNPORT_BLAS_CASE) }
  return CL_INVALID_OPERATION;
}

Result<> enqueue(Device& /*device*/, Queue& queue, const Call& call) {
  // Its kernels index whole buffers in 32 bits.
  for (const Operand* operand : {&call.x, &call.y, &call.a, &call.b, &call.c, &call.result})
    if (operand->buffer &&
        sdk::object<Buffer>(operand->buffer).size / operand->element_bytes > INT32_MAX)
      return sdk::fail(Status::unsupported, "CLBlast needs buffers of fewer than 2^31 elements");
  static constexpr std::array by_type{run<float, float>, run<double, double>, run<cl_float2, float>,
                                      run<cl_double2, double>};
  const int code =
      by_type[index_of(call.type)](sdk::once<load>()->of(call), queue.handle.get(), call);
  if (code < first_own_code)
    return sdk::fail(Status::vendor_failed, fmt::format("CLBlast failed with its code {}", code),
                     code);
  KERNPORT_TRY(check("run a routine of CLBlast", code));
  return queue.flush();
}

}  // namespace
}  // namespace kernport::opencl::clblast

kernport::sdk::Extension kernport::opencl::blas_extension() {
  return blas_forwarding::make_extension<Device, Queue, clblast::open, clblast::enqueue>();
}
