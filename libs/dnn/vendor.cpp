#include "vendor.hpp"

#include <bit>

namespace kernport::dnn {
namespace {

const kernport_dnn_extension& table_of(const kernport_foreign_handles& handles) {
  return *static_cast<const kernport_dnn_extension*>(handles.extension);
}

// All that a graph must keep. The sequences' lengths follow it.
struct Order {
  kernport_dnn_task task;
  std::uint32_t algorithm;
  std::uint32_t length_count;
  std::uint64_t roles;  // that have buffers, which come in the order of the roles
  std::array<std::uint64_t, role_count> offsets;
};

kernport_status carry_out(const void* data, const kernport_foreign_handles* handles) {
  Order order;
  std::memcpy(&order, data, sizeof order);
  if (order.length_count != 0)
    order.task.lengths =
        static_cast<const std::int32_t*>(data) + sizeof order / sizeof(std::int32_t);
  std::array<kernport_dnn_operand, role_count> operands{};
  kernport_plugin_buffer* const* buffer = handles->buffers;
  for (std::uint64_t left = order.roles; left != 0; left &= left - 1) {
    const int role = std::countr_zero(left);
    operands[role] = {*buffer++, order.offsets[role]};
  }
  return table_of(*handles).enqueue(handles->queue, &order.task, order.algorithm, operands.data(),
                                    role_count);
}

struct Offers {
  static void take(void* context, const kernport_dnn_algorithm* theirs) noexcept {
    Offers& offers = *static_cast<Offers*>(context);
    if (offers.count == offers.list.size()) return;
    kernport_dnn_algorithm& ours = offers.list[offers.count++];
    std::memcpy(&ours, theirs, std::min<std::size_t>(theirs->struct_size, sizeof ours));
    ours.name[sizeof ours.name - 1] = '\0';
  }

  std::array<kernport_dnn_algorithm, 32> list{};  // the likeliest come first
  std::size_t count = 0;
};

}  // namespace

Result<kernport_dnn_library> ask_for_library(const Queue& queue) {
  kernport_dnn_library library{.struct_size = sizeof library};
  bool complete = false;
  KERNPORT_TRY(queue.foreign({KERNPORT_DNN_EXTENSION, "dnn library"}, [&](const auto& handles) {
    complete = table_of(handles).struct_size >= sizeof(kernport_dnn_extension);
    return complete ? table_of(handles).describe(handles.device, &library) : KERNPORT_OK;
  }));
  if (!complete) return Failure(Error{Status::unsupported, "the plugin's dnn/1 is incomplete"});
  library.name[sizeof library.name - 1] = '\0';
  return library;
}

Result<std::vector<kernport_dnn_algorithm>> ask_for_algorithms(const Queue& queue,
                                                               const Work& work) {
  kernport_dnn_task task = work.task;
  if (!work.lengths.empty()) task.lengths = work.lengths.data();
  Offers offers;
  KERNPORT_TRY(queue.foreign({KERNPORT_DNN_EXTENSION, "dnn algorithms"}, [&](const auto& handles) {
    return table_of(handles).algorithms(handles.device, &task, Offers::take, &offers);
  }));
  return std::vector(offers.list.begin(), offers.list.begin() + offers.count);
}

Result<> enqueue(const Queue& queue, const Work& work, std::uint32_t algorithm,
                 kernport_buffer* workspace) {
  Order order{work.task, algorithm, detail::count(work.lengths), work.task.roles};
  std::array<kernport_buffer*, role_count> buffers{};
  std::uint32_t buffer_count = 0;
  for (std::uint64_t left = order.roles; left != 0; left &= left - 1) {
    const int role = std::countr_zero(left);
    buffers[buffer_count++] = work.places[role].buffer;
    order.offsets[role] = work.places[role].offset;
  }
  if (workspace != nullptr) {
    buffers[buffer_count++] = workspace;
    order.roles |= bit_of(KERNPORT_DNN_ROLE_WORKSPACE);
  }
  std::vector<std::int32_t> longer;
  if (!work.lengths.empty()) {
    longer.resize(sizeof order / sizeof(std::int32_t));
    std::memcpy(longer.data(), &order, sizeof order);
    longer.insert(longer.end(), work.lengths.begin(), work.lengths.end());
  }
  const std::span<const std::byte> data =
      longer.empty() ? std::as_bytes(std::span(&order, 1)) : std::as_bytes(std::span(longer));

  const kernport_foreign_work foreign = {sizeof foreign,
                                         buffer_count,
                                         buffers.data(),
                                         KERNPORT_DNN_EXTENSION,
                                         kernport_dnn_operation_name(work.task.operation),
                                         carry_out,
                                         data.data(),
                                         data.size()};
  return check(kernport_queue_foreign(queue.get(), &foreign));
}

}  // namespace kernport::dnn
