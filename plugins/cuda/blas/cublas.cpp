// A device has one cuBLAS handle. Each call gives it a stream and a workspace: with none, cuBLAS
// would allocate while it is captured, and a child graph may not.
#include "cublas.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cstdlib>
#include <mutex>

#include "backend.hpp"
#include "driver/packages.hpp"
#include "shared/blas/forwarding.hpp"

namespace kernport::cuda::cublas {
namespace {

using namespace blas_forwarding;

// The values are those of cublas_api.h and library_types.h.
enum Code : int { success = 0, alloc_failed = 3, arch_mismatch = 8, not_supported = 15 };
constexpr int numbers_on_host = 0, numbers_on_device = 1;
constexpr int real_f16 = 2, real_bf16 = 14, compute_f32 = 68, default_algorithm = -1;
constexpr int no_reduced_precision_reduction = 16;

std::string symbol(kernport_blas_routine routine, kernport_blas_type type) {
  return "cublas" + capital_name(routine, type) +
         (routine == KERNPORT_BLAS_GEMM_BATCHED ? "" : "_v2");
}

struct Loaded : sdk::Symbols {
  void* create = bind("cublasCreate_v2");
  void* destroy = bind("cublasDestroy_v2");
  void* get_property = bind("cublasGetProperty");
  void* status_text = bind("cublasGetStatusString");
  void* set_math_mode = bind("cublasSetMathMode");
  void* set_pointer_mode = bind("cublasSetPointerMode_v2");
  void* set_stream = bind("cublasSetStream_v2");
  void* set_workspace = bind("cublasSetWorkspace_v2");
  void* mixed_gemm = bind("cublasGemmEx");
  void* mixed_gemm_batched = bind("cublasGemmStridedBatchedEx");
  Functions functions{library, symbol};
  std::string name = "cuBLAS";

  [[nodiscard]] Result<> check(const char* action, Code code) const {
    if (code == success) return {};
    const Status status = code == alloc_failed                             ? Status::out_of_memory
                          : code == arch_mismatch || code == not_supported ? Status::unsupported
                                                                           : Status::vendor_failed;
    return sdk::fail(
        status,
        fmt::format("cuBLAS could not {}: {}", action, call_as<const char*>(status_text, code)),
        code);
  }
};

// Best first, of the releases that a driver of this version can run.
std::vector<std::string> cublas_files(int driver_version) {
  std::vector<std::string> files;
  for (int major = std::clamp(driver_version / 1000, 11, 13); major >= 11; --major) {
    const std::string name = sdk::on_windows ? fmt::format("cublas64_{}.dll", major)
                                             : fmt::format("libcublas.so.{}", major);
    // Before CUDA 13, each package has a folder of its own.
    const char* const package = major == 13 ? "cu13" : "cublas";
    for (std::string& file : files_named(name, package_directories(package, driver_version)))
      files.push_back(std::move(file));
  }
  return files;
}

Result<Loaded> load() {
  const char* const variable = "KERNPORT_CUBLAS";
  KERNPORT_LET(driver, start_driver());
  int version = 0;
  KERNPORT_TRY(driver->check("tell its version", driver->cuDriverGetVersion(&version)));
  KERNPORT_LET(library, open_first("cuBLAS", variable, cublas_files(version)));
  Loaded loaded{sdk::Symbols(library)};
  if (loaded.missing != nullptr)
    return unusable(
        variable,
        fmt::format("{} is no cuBLAS, or too old: it has no {}; set {} to the file of another",
                    library.location(), loaded.missing, variable));
  for (int property = 0; property < 3; ++property) {
    call_as<Code>(loaded.get_property, property, &version);
    loaded.name += fmt::format("{}{}", property == 0 ? ' ' : '.', version);
  }
  return loaded;
}

const Loaded& loaded() { return *sdk::once<load>(); }

// cuBLAS works in the thread's current context.
template <class Body>
Result<> in_context(const Device& device, Body body) {
  KERNPORT_TRY(device.api.check("enter its context", device.api.cuCtxPushCurrent(device.context)));
  const auto leave = [&](const Device*) {
    CUcontext popped = nullptr;
    device.api.cuCtxPopCurrent(&popped);
  };
  const std::unique_ptr<const Device, decltype(leave)> entered(&device, leave);
  return body();
}

// A device that is global outlives cuBLAS's own globals.
std::atomic<bool> process_is_ending = false;

struct Session : sdk::Pinned {
  explicit Session(const Device& owner) : device(owner) {}
  ~Session() {
    if (handle == nullptr || process_is_ending) return;
    static_cast<void>(in_context(
        device, [&] { return loaded().check("end", call_as<Code>(loaded().destroy, handle)); }));
  }

  const Device& device;
  const std::uint32_t generation = device.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  const std::size_t workspace_bytes = generation >= 9 ? 32 << 20 : 4 << 20;  // as NVIDIA advises
  void* handle = nullptr;
  std::mutex mutex;
};

Result<> start(Device& device) {
  static std::mutex starting;
  const std::lock_guard lock(starting);
  if (device.blas) return {};
  const auto session = std::make_shared<Session>(device);
  KERNPORT_TRY(in_context(device, [&]() -> Result<> {
    KERNPORT_TRY(loaded().check("start", call_as<Code>(loaded().create, &session->handle)));
    return loaded().check("start", call_as<Code>(loaded().set_math_mode, session->handle,
                                                 no_reduced_precision_reduction));
  }));
  [[maybe_unused]] static const int watching = std::atexit([] { process_is_ending = true; });
  device.blas = session;
  return {};
}

Result<kernport_blas_library> open(Device& device) {
  if (!sdk::once<load>()) return Failure(sdk::once<load>().error());
  KERNPORT_TRY(start(device));
  kernport_blas_library library = loaded().functions.describe(loaded().name.c_str());
  const Session& session = *static_cast<const Session*>(device.blas.get());
  library.workspace_bytes = session.workspace_bytes;
  const bool has_bf16 = session.generation >= 8;
  for (const kernport_blas_routine routine : {KERNPORT_BLAS_GEMM, KERNPORT_BLAS_GEMM_BATCHED})
    library.types[routine] |= 1 << KERNPORT_BLAS_F16 | (has_bf16 ? 1 << KERNPORT_BLAS_BF16 : 0);
  return library;
}

void* address(const Operand& operand) {
  return std::bit_cast<void*>(
      sdk::object<Buffer>(operand.buffer).at(operand.offset * operand.element_bytes));
}

// Our flags count from 1 in their last digit, and cuBLAS's from 0.
int flag(std::uint32_t ours) { return static_cast<int>(ours % 10) - 1; }

Code run_in_half(void* handle, const Call& call, const void* alpha, const void* beta) {
  const int type = call.type == KERNPORT_BLAS_F16 ? real_f16 : real_bf16;
  const int m = static_cast<int>(call.m), n = static_cast<int>(call.n),
            k = static_cast<int>(call.k);
#define KERNPORT_TYPED(member) address(call.member), type, static_cast<int>(call.member.step)
  if (call.count == 1)
    return call_as<Code>(loaded().mixed_gemm, handle, flag(call.trans_a), flag(call.trans_b), m, n,
                         k, alpha, KERNPORT_TYPED(a), KERNPORT_TYPED(b), beta, KERNPORT_TYPED(c),
                         compute_f32, default_algorithm);
  return call_as<Code>(loaded().mixed_gemm_batched, handle, flag(call.trans_a), flag(call.trans_b),
                       m, n, k, alpha, KERNPORT_TYPED(a), call.a.batch_stride, KERNPORT_TYPED(b),
                       call.b.batch_stride, beta, KERNPORT_TYPED(c), call.c.batch_stride,
                       static_cast<int>(call.count), compute_f32, default_algorithm);
#undef KERNPORT_TYPED
}

// cuBLAS takes every number by its address.
Code run(void* handle, const Call& call, const void* alpha, const void* beta) {
  if (call.type < KERNPORT_BLAS_F32) return run_in_half(handle, call, alpha, beta);
  void* const function = loaded().functions.of(call);
#define KERNPORT_INVOKE(...) call_as<Code>(function, handle __VA_ARGS__)
#define KERNPORT_PASS_layout(member)
#define KERNPORT_PASS_transpose(member) , flag(call.member)
#define KERNPORT_PASS_triangle(member) , 1 - flag(call.member)
#define KERNPORT_PASS_diagonal KERNPORT_PASS_transpose
#define KERNPORT_PASS_side KERNPORT_PASS_transpose
#define KERNPORT_PASS_size(member) , static_cast<int>(call.member)
#define KERNPORT_PASS_number(member) , member
#define KERNPORT_PASS_real KERNPORT_PASS_number
#define KERNPORT_PASS_place(member) , address(call.member)
#define KERNPORT_PASS_vector(member) , address(call.member), static_cast<int>(call.member.step)
#define KERNPORT_PASS_matrix KERNPORT_PASS_vector
#define KERNPORT_PASS_batch(member) KERNPORT_PASS_matrix(member), call.member.batch_stride
  // Its trmm has a third matrix for the product, which may be the second.
  if (call.routine == KERNPORT_BLAS_TRMM)
    return KERNPORT_INVOKE(KERNPORT_BLAS_EACH(KERNPORT_BLAS_PASS, side, triangle, trans, diagonal,
                                              m, n, alpha, a, b, b));
  switch (call.routine) { KERNPORT_BLAS_ROUTINES(KERNPORT_BLAS_CASE) }
  return not_supported;
}

Result<> enqueue(Device& device, Queue& queue, const Call& call) {
  for (const Operand* operand : {&call.x, &call.y, &call.a, &call.b, &call.c, &call.result})
    if (const Buffer* buffer = sdk::object_or_null<Buffer>(operand->buffer))
      KERNPORT_TRY(require_aligned(buffer->handle, operand->element_bytes));
  // No routine has both numbers from the caller and numbers in a buffer.
  const bool on_device = call.result.buffer != nullptr || call.routine == KERNPORT_BLAS_ROTG ||
                         call.routine == KERNPORT_BLAS_ROTMG || call.routine == KERNPORT_BLAS_ROTM;
  alignas(16) const std::array singles{rounded<float>(call.alpha), rounded<float>(call.beta)};
  alignas(16) const std::array doubles{call.alpha, call.beta};
  const bool is_double = call.type == KERNPORT_BLAS_F64 || call.type == KERNPORT_BLAS_COMPLEX_F64;

  Session& session = *static_cast<Session*>(device.blas.get());
  const std::lock_guard lock(session.mutex);
  return in_context(device, [&] {
    void* const handle = session.handle;
    Code code = call_as<Code>(loaded().set_stream, handle, queue.handle);
    if (code == success)
      code = call_as<Code>(loaded().set_workspace, handle,
                           sdk::object<Buffer>(call.workspace).pointer(), session.workspace_bytes);
    if (code == success)
      code = call_as<Code>(loaded().set_pointer_mode, handle,
                           on_device ? numbers_on_device : numbers_on_host);
    if (code == success)
      code = is_double ? run(handle, call, &doubles[0], &doubles[1])
                       : run(handle, call, &singles[0], &singles[1]);
    return loaded().check("enqueue it", code);
  });
}

}  // namespace
}  // namespace kernport::cuda::cublas

kernport::sdk::Extension kernport::cuda::blas_extension() {
  return blas_forwarding::make_extension<Device, Queue, cublas::open, cublas::enqueue>();
}
