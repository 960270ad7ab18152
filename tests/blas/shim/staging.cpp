#include "staging.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <kernport/blas.hpp>
#include <map>

#include "blas/extent.hpp"

namespace kernport::blas::shim {
namespace {

struct Counts {
  std::uint64_t calls, failures, in_library, generated;
};

// All operands lie in one buffer, so a call costs one copy each way, and meets offsets.
struct Stage {
  Device device;
  Queue queue;
  Blas blas;
  Buffer buffer = {};
  std::vector<std::byte> before = {}, after = {};
  std::map<std::string_view, Counts> counts = {};
};

Result<Stage> open_stage() {
  KERNPORT_LET(device, Device::open());
  KERNPORT_LET(queue, device.queue());
  const bool generated = std::getenv("KERNPORT_BLAS_GENERATED") != nullptr;
  KERNPORT_LET(blas, Blas::create(queue, {generated ? KERNPORT_BLAS_NO_LIBRARY
                                                    : KERNPORT_BLAS_REQUIRE_LIBRARY}));
  return Stage{device, queue, blas};
}

Stage& the_stage();

void write_counts() {
  const char* const path = std::getenv("KERNPORT_BLAS_COUNTS");
  std::FILE* const file = path ? std::fopen(path, "w") : nullptr;
  if (file == nullptr) return;
  for (const auto& [symbol, each] : the_stage().counts)
    std::fprintf(file, "%s %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", symbol.data(),
                 each.calls, each.failures, each.in_library, each.generated);
  std::fclose(file);
}

Stage& the_stage() {
  static Stage* const stage = [] {
    Result<Stage> opened = open_stage();
    if (!opened) {
      std::fprintf(stderr, "the shim cannot start: %s\n", opened.error().message.c_str());
      std::exit(1);
    }
    std::atexit(write_counts);
    return new Stage(std::move(*opened));
  }();
  return *stage;
}

kernport_status call_by_name(kernport_blas* blas, const Call& call) {
#define KERNPORT_GIVE(name, kind, member) , KERNPORT_GIVE_##kind(call.member)
#define KERNPORT_GIVE_size(value) value
#define KERNPORT_GIVE_layout KERNPORT_GIVE_size
#define KERNPORT_GIVE_transpose KERNPORT_GIVE_size
#define KERNPORT_GIVE_triangle KERNPORT_GIVE_size
#define KERNPORT_GIVE_diagonal KERNPORT_GIVE_size
#define KERNPORT_GIVE_side KERNPORT_GIVE_size
#define KERNPORT_GIVE_number KERNPORT_GIVE_size
#define KERNPORT_GIVE_real(value) value.real
#define KERNPORT_GIVE_place(value) \
  { value.buffer, value.offset }
#define KERNPORT_GIVE_vector(value) \
  { value.buffer, value.offset, value.step }
#define KERNPORT_GIVE_matrix KERNPORT_GIVE_vector
#define KERNPORT_GIVE_batch(value) \
  { value.buffer, value.offset, value.step, value.batch_stride }
#define KERNPORT_ROW(name, NAME, types, family, writes, ...) \
  case KERNPORT_BLAS_##NAME:                                 \
    return kernport_blas_##name(blas, call.type KERNPORT_BLAS_EACH(KERNPORT_GIVE, __VA_ARGS__));
  switch (call.routine) { KERNPORT_BLAS_ROUTINES(KERNPORT_ROW) }
#undef KERNPORT_ROW
  return KERNPORT_INTERNAL;
}

std::byte* memory_of(const HostCall& host, Operand Call::*operand) {
  const void* const memory = operand == &Call::x   ? host.x
                             : operand == &Call::y ? host.y
                             : operand == &Call::a ? host.a
                             : operand == &Call::b ? host.b
                             : operand == &Call::c ? host.c
                                                   : host.result;
  return static_cast<std::byte*>(const_cast<void*>(memory));
}

struct Piece {
  std::byte* memory;
  std::size_t start, size;
};

std::vector<Piece> lay_out(HostCall& host, std::vector<std::byte>& staged) {
  constexpr std::size_t widest_element = 16;
  std::vector<Piece> pieces;
  staged.clear();
  for (const Parameter& parameter : routine_of(host.call).parameters) {
    if (parameter.operand == nullptr) continue;
    Operand& operand = host.call.*parameter.operand;
    const Extent extent = extent_of(host.call, parameter);
    const std::int64_t bytes = element_bytes(host.call, parameter);
    // Fortran's increment of 0 repeats one element, and the last store to it stays.
    const std::int64_t copies = operand.step == 0 ? extent.runs : 1;
    Piece piece = {memory_of(host, parameter.operand), 0,
                   static_cast<std::size_t>(extent.span(operand.step) * bytes)};
    staged.resize((staged.size() / widest_element + 1) * widest_element);
    operand.offset = std::ssize(staged) / bytes;
    if (operand.step == 0) operand.step = 1;
    for (std::int64_t copy = 0; copy < copies; ++copy) {
      piece.start = staged.size();
      staged.resize(piece.start + piece.size);
      std::copy_n(piece.memory, piece.size, staged.data() + piece.start);
    }
    pieces.push_back(piece);
  }
  return pieces;
}

Result<> run_on(Stage& stage, HostCall& host) {
  const std::vector<Piece> pieces = lay_out(host, stage.before);
  if (stage.buffer.size() < stage.before.size()) {
    KERNPORT_LET(larger, stage.device.allocate(2 * stage.before.size()));
    stage.buffer = larger;
  }
  for (const Parameter& parameter : routine_of(host.call).parameters)
    if (parameter.operand) (host.call.*parameter.operand).buffer = stage.buffer.get();
  stage.after.resize(stage.before.size());
  KERNPORT_TRY(stage.queue.write_async(stage.buffer, 0, stage.before));
  const Result<> called = check(call_by_name(stage.blas.get(), host.call));
  KERNPORT_TRY(stage.queue.read(stage.after, stage.buffer));
  // Whatever changed goes back, so that the tests see a store to an input too.
  for (const auto& [memory, start, size] : pieces)
    if (size != 0 && std::memcmp(&stage.before[start], &stage.after[start], size) != 0)
      std::memcpy(memory, &stage.after[start], size);
  return called;
}

}  // namespace

void run(const char* symbol, HostCall& host) {
  Stage& stage = the_stage();
  const kernport_blas_info before = stage.blas.info();
  const Result<> result = run_on(stage, host);
  const kernport_blas_info after = stage.blas.info();
  Counts& counts = stage.counts[symbol];
  ++counts.calls;
  counts.in_library += after.library_calls > before.library_calls;
  counts.generated += after.generated_calls > before.generated_calls;
  if (!result && counts.failures++ == 0)
    std::fprintf(stderr, "%s: %s\n%s", symbol, result.error().message.c_str(),
                 result.error().log.c_str());
}

}  // namespace kernport::blas::shim
