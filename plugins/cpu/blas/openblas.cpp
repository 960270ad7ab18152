// OpenBLAS's C interface. A call takes the queue's turn at the cores, and brings its own threads.
#include "openblas.hpp"

#include "backend.hpp"
#include "long_vectors.hpp"
#include "shared/blas/forwarding.hpp"

namespace kernport::cpu::openblas {
namespace {

using namespace blas_forwarding;

std::string symbol(kernport_blas_routine routine, kernport_blas_type type) {
  const bool complex = type == KERNPORT_BLAS_COMPLEX_F32 || type == KERNPORT_BLAS_COMPLEX_F64;
  // Some releases give an infinite result for ordinary numbers: OpenBLAS's issue 4909.
  if (routine == KERNPORT_BLAS_ROTG && complex) return "";
  switch (routine) {
    case KERNPORT_BLAS_DSDOT:  // some of its kernels multiply in f32
    case KERNPORT_BLAS_SDSDOT: return "";
    case KERNPORT_BLAS_DOTU:
    case KERNPORT_BLAS_DOTC: return "cblas_" + fortran_name(routine, type) + "_sub";
    case KERNPORT_BLAS_GEMM_BATCHED: return symbol(KERNPORT_BLAS_GEMM, type);
    default: return "cblas_" + fortran_name(routine, type);
  }
}

struct Loaded {
  std::string name;
  Functions functions;
  void* count_threads;
};

Result<Loaded> load() {
  const char* const variable = "KERNPORT_OPENBLAS";
  KERNPORT_LET(library, open_first("OpenBLAS", variable,
                                   sdk::on_windows
                                       ? std::vector<std::string>{"libopenblas.dll", "openblas.dll"}
                                       : files_named("libopenblas.so.0")));
  void* const get_config = library.symbol("openblas_get_config");
  void* const count_threads = library.symbol("openblas_get_num_threads");
  const std::string config = get_config ? call_as<const char*>(get_config) : "";
  if (config.empty() || count_threads == nullptr || config.find("USE64BITINT") != config.npos)
    return unusable(variable, library.location() +
                                  " is not an OpenBLAS with 32-bit integers: set " + variable +
                                  " to the file of one");
  return Loaded{
      config.substr(0, config.find(' ', config.find(' ') + 1)), {library, symbol}, count_threads};
}

// For work that runs later: each operand's `buffer` has been replaced by its memory.
void* address(const Operand& operand) {
  return reinterpret_cast<std::byte*>(operand.buffer) + operand.offset * operand.element_bytes;
}

// The routines that give a value, and rotmg, which takes one where the table has a place.
template <class Real>
bool run_irregular(void* function, const Call& call) {
  const int n = static_cast<int>(call.n), x_step = static_cast<int>(call.x.step);
  const auto store = [&](auto value) { std::memcpy(address(call.result), &value, sizeof value); };
  switch (call.routine) {
    case KERNPORT_BLAS_DOT:
      store(call_as<Real>(function, n, address(call.x), x_step, address(call.y),
                          static_cast<int>(call.y.step)));
      return true;
    case KERNPORT_BLAS_NRM2:
    case KERNPORT_BLAS_ASUM:
      store(call_as<Real>(function, n, address(call.x), x_step));
      return true;
    case KERNPORT_BLAS_IAMAX:
      store(static_cast<std::int32_t>(call_as<std::size_t>(function, n, address(call.x), x_step) +
                                      1));
      return true;
    case KERNPORT_BLAS_ROTMG:
      call_as<void>(function, address(call.b), address(call.c), address(call.x),
                    *static_cast<const Real*>(address(call.y)), address(call.a));
      return true;
    default: return false;
  }
}

// Real numbers go by value, and complex ones by address.
template <class Real, bool complex>
void run(void* function, const Call& call) {
  if (run_irregular<Real>(function, call)) return;
  const std::array<Real, 2> alpha = rounded<Real>(call.alpha), beta = rounded<Real>(call.beta);
  if (would_overrun_scratch(call, call_as<int>(sdk::once<load>()->count_threads))) {
    using T = std::conditional_t<complex, std::complex<Real>, Real>;
    const auto value = [](const std::array<Real, 2>& parts) {
      if constexpr (complex)
        return T(parts[0], parts[1]);
      else
        return parts[0];
    };
    const auto start = [](const Operand& operand) { return static_cast<T*>(address(operand)); };
    return PlainLoops<T>{call,          value(alpha),  value(beta),
                         start(call.a), start(call.x), start(call.y)}
        .run();
  }
  const auto number = [](const std::array<Real, 2>& parts) {
    if constexpr (complex)
      return parts.data();
    else
      return parts[0];
  };
#define KERNPORT_INVOKE(...) call_as<void>(function __VA_ARGS__)
#define KERNPORT_PASS_size(member) , static_cast<int>(call.member)
#define KERNPORT_PASS_layout(member) , static_cast<int>(KERNPORT_BLAS_COLUMN_MAJOR)
#define KERNPORT_PASS_transpose KERNPORT_PASS_size
#define KERNPORT_PASS_triangle KERNPORT_PASS_size
#define KERNPORT_PASS_diagonal KERNPORT_PASS_size
#define KERNPORT_PASS_side KERNPORT_PASS_size
#define KERNPORT_PASS_number(member) , number(member)
#define KERNPORT_PASS_real(member) , member[0]
#define KERNPORT_PASS_place(member) , address(call.member)
#define KERNPORT_PASS_vector(member) , address(call.member), static_cast<int>(call.member.step)
#define KERNPORT_PASS_matrix KERNPORT_PASS_vector
  switch (call.routine) {
    KERNPORT_BLAS_LEVEL_1(KERNPORT_BLAS_CASE)
    KERNPORT_BLAS_LEVEL_2(KERNPORT_BLAS_CASE)
    KERNPORT_BLAS_LEVEL_3(KERNPORT_BLAS_CASE)
  }
}

struct Work {
  void operator()() const {
    static constexpr std::array by_type{run<float, false>, run<double, false>, run<float, true>,
                                        run<double, true>};
    Call one = call;
    if (one.routine == KERNPORT_BLAS_GEMM_BATCHED) one.routine = KERNPORT_BLAS_GEMM;
    for (std::int64_t matrix = 0; matrix < call.count; ++matrix) {
      by_type[index_of(call.type)](function, one);
      for (Operand* operand : {&one.a, &one.b, &one.c}) operand->offset += operand->batch_stride;
    }
  }

  void* function;
  Call call;
};

Result<kernport_blas_library> open(Device& /*device*/) {
  return sdk::once<load>().map(
      [](const Loaded& loaded) { return loaded.functions.describe(loaded.name.c_str()); });
}

Result<> enqueue(Device& /*device*/, Queue& queue, const Call& given) {
  Work work = {sdk::once<load>()->functions.of(given), given};
  Call& call = work.call;
  // A complex number needs only the alignment of its parts.
  const std::int64_t part_bytes = index_of(call.type) % 2 == 0 ? sizeof(float) : sizeof(double);
  for (Operand* operand : {&call.x, &call.y, &call.a, &call.b, &call.c, &call.result}) {
    const Buffer* const buffer = sdk::object_or_null<Buffer>(operand->buffer);
    if (buffer == nullptr) continue;
    KERNPORT_TRY(require_aligned(reinterpret_cast<std::uintptr_t>(buffer->data),
                                 std::min(part_bytes, operand->element_bytes)));
    operand->buffer = reinterpret_cast<kernport_plugin_buffer*>(buffer->data);
  }

  // So little takes less time than waking a thread for it.
  if (std::max({call.m, call.n, call.k}) <= 32 && call.count == 1 && queue.timeline->is_idle()) {
    work();
    return {};
  }
  queue.timeline->submit(1, sizeof work, [&](std::byte* storage) {
    return [kept = new (storage) Work(work)](std::uint64_t, std::uint64_t) { (*kept)(); };
  });
  return {};
}

}  // namespace
}  // namespace kernport::cpu::openblas

kernport::sdk::Extension kernport::cpu::blas_extension() {
  return blas_forwarding::make_extension<Device, Queue, openblas::open, openblas::enqueue>();
}
