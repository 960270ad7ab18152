#include "vendor.hpp"

#include <kernport/interop.h>

#include "extent.hpp"
#include "shared/abi.hpp"

namespace kernport::blas {
namespace {

// In the order in which their buffers are listed. The workspace comes last.
constexpr std::pair<Operand Call::*, kernport_blas_operand kernport_blas_call::*> operands[] = {
    {&Call::x, &kernport_blas_call::x}, {&Call::y, &kernport_blas_call::y},
    {&Call::a, &kernport_blas_call::a}, {&Call::b, &kernport_blas_call::b},
    {&Call::c, &kernport_blas_call::c}, {&Call::result, &kernport_blas_call::result}};

const kernport_blas_extension& table_of(const kernport_foreign_handles& handles) {
  return *static_cast<const kernport_blas_extension*>(handles.extension);
}

// A graph may call this long after the handle has gone, so it has only the call to go by.
kernport_status enqueue_in_plugin(const void* data, const kernport_foreign_handles* handles) {
  kernport_blas_call call;
  std::memcpy(&call, data, sizeof call);
  std::uint32_t next = 0;
  for (const auto& [ours, theirs] : operands)
    if ((call.*theirs).element_bytes != 0) (call.*theirs).buffer = handles->buffers[next++];
  if (next < handles->buffer_count) call.workspace = handles->buffers[next];
  return table_of(*handles).enqueue(handles->device, handles->queue, &call);
}

}  // namespace

Result<Vendor> Vendor::open(const Device& device) {
  if (device.supports(KERNPORT_BLAS_EXTENSION) == KERNPORT_ABSENT)
    return Failure(Error{Status::unsupported,
                         fmt::format("the {} backend has no \"blas/1\"", device.backend())});
  Vendor vendor = {{sizeof vendor.library}};
  // The caller's queue may be recording, and would then keep the question for later.
  KERNPORT_LET(queue, device.queue());
  KERNPORT_TRY(queue.foreign({KERNPORT_BLAS_EXTENSION, "open BLAS"},
                             [library = &vendor.library](const kernport_foreign_handles& handles) {
                               if (table_of(handles).struct_size >= sizeof(kernport_blas_extension))
                                 return table_of(handles).open(handles.device, library);
                               const kernport_error error = {
                                   sizeof error, KERNPORT_UNSUPPORTED, 0,
                                   "the plugin's \"blas/1\" is incomplete", ""};
                               return handles.host->fail(&error);
                             }));
  if (vendor.library.workspace_bytes != 0) {
    KERNPORT_LET(workspace, device.allocate(vendor.library.workspace_bytes));
    vendor.workspace = std::move(workspace);
  }
  return vendor;
}

Result<> Vendor::enqueue(const Queue& queue, const Call& call) const {
  kernport_blas_call theirs = {sizeof theirs, call.routine,  call.type,     call.trans_a,
                               call.trans_b,  call.triangle, call.diagonal, call.side,
                               call.m,        call.n,        call.k,        call.kl,
                               call.ku,       call.count,    call.alpha,    call.beta};
  std::array<kernport_buffer*, std::size(operands) + 1> buffers;
  std::uint32_t count = 0;
  for (const auto& [from, to] : operands) {
    for (const Parameter& parameter : routine_of(call).parameters) {
      if (parameter.operand != from) continue;
      const Operand& operand = call.*from;
      theirs.*to = {nullptr, element_bytes(call, parameter), operand.offset, operand.step,
                    operand.batch_stride};
      buffers[count++] = operand.buffer;
    }
  }
  if (workspace) buffers[count++] = workspace.get();
  const kernport_foreign_work work = {
      sizeof work,       count,   buffers.data(), KERNPORT_BLAS_EXTENSION, routine_of(call).name,
      enqueue_in_plugin, &theirs, sizeof theirs};
  return check(kernport_queue_foreign(queue.get(), &work));
}

}  // namespace kernport::blas
