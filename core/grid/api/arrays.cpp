// kernport/arrays.h
#include "grid/arrays/copy.hpp"
#include "grid/arrays/ghosts.hpp"
#include "grid/arrays/host.hpp"
#include "grid/arrays/kernels.hpp"
#include "grid/arrays/layout.hpp"
#include "grid/storage/array.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"

namespace kernport::arrays {
namespace {

// Hands the caller `make(view, items)`.
template <class Item, class Make>
kernport_status derive(const View* array, const Item* items, std::uint32_t count, View* out_view,
                       Make make) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(array, out_view);
    if (count > 0) KERNPORT_REQUIRE(items);
    KERNPORT_LET(view, checked(array));
    KERNPORT_LET(made, make(view, std::span(items, count)));
    return fill_struct(out_view, made);
  });
}

Result<View> checked_for(kernport_queue* queue, const View* array) {
  KERNPORT_REQUIRE(queue, array);
  KERNPORT_LET(view, checked(array));
  if (device_of(view).get() != kernport_queue_device(queue))
    return refuse("the array is on another device than the queue");
  return view;
}

// Calls `work(queue, view)`.
template <class Work>
kernport_status work_on(kernport_queue* queue, const View* array, Work work) {
  return guard([&]() -> Result<> {
    KERNPORT_LET(view, checked_for(queue, array));
    return work(Queue::share(queue), view);
  });
}

// The second array of a copy or a swap.
Result<View> partner_of(const View& first, kernport_queue* queue, const View* array) {
  KERNPORT_TRY(check_writable(first));
  KERNPORT_LET(second, checked_for(queue, array));
  if (first.type == second.type && std::ranges::equal(shape_of(first), shape_of(second)))
    return second;
  return refuse("the arrays must have one type and shape, but one is {} {} and the other {} {}",
                kernport_type_name(first.type), grid::shape_text(shape_of(first)),
                kernport_type_name(second.type), grid::shape_text(shape_of(second)));
}

}  // namespace
}  // namespace kernport::arrays

using namespace kernport;

kernport_status kernport_array_zeros(kernport_queue* queue, kernport_type type,
                                     const int64_t* shape, uint32_t rank,
                                     const kernport_array_options* options,
                                     kernport_array* out_array) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(queue, out_array);
    if (rank > 0) KERNPORT_REQUIRE(shape);
    KERNPORT_LET(chosen, read_struct(options));
    KERNPORT_LET(made, arrays::allocate(Device::share(kernport_queue_device(queue)), type,
                                        {shape, rank}, chosen));
    const Queue work = Queue::share(queue);
    KERNPORT_TRY(work.fill(made.buffer, std::uint8_t{0}));
    if (chosen.memory != KERNPORT_MEMORY_DEVICE) KERNPORT_TRY(work.finish());
    KERNPORT_TRY(fill_struct(out_array, made.view));
    kernport_buffer_retain(made.view.buffer);
    return {};
  });
}

kernport_status kernport_array_view(kernport_buffer* buffer, kernport_type type,
                                    const int64_t* shape, const int64_t* strides, uint32_t rank,
                                    int64_t offset, kernport_array* out_array) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(buffer, out_array);
    if (rank > 0) KERNPORT_REQUIRE(shape);
    KERNPORT_LET(view, arrays::dense(type, {shape, rank}));
    view.buffer = buffer;
    view.offset = offset;
    if (strides != nullptr) std::copy_n(strides, rank, view.strides);
    KERNPORT_TRY(arrays::checked(&view));
    return fill_struct(out_array, view);
  });
}

kernport_status kernport_array_slice(const kernport_array* array, const kernport_slice* slices,
                                     uint32_t count, kernport_array* out_view) {
  return arrays::derive(array, slices, count, out_view, arrays::slice);
}

kernport_status kernport_array_transpose(const kernport_array* array, const uint32_t* axes,
                                         uint32_t count, kernport_array* out_view) {
  return arrays::derive(array, axes, count, out_view, arrays::transpose);
}

kernport_status kernport_array_interior(const kernport_array* array, const int64_t* layers,
                                        uint32_t count, kernport_array* out_view) {
  return arrays::derive(array, layers, count, out_view, arrays::interior);
}

kernport_status kernport_array_with_ghosts(const kernport_array* array, kernport_array* out_view) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(array, out_view);
    KERNPORT_LET(view, arrays::checked(array));
    return fill_struct(out_view, arrays::with_ghosts(view));
  });
}

kernport_status kernport_array_fill(kernport_queue* queue, const kernport_array* array,
                                    const kernport_scalar* value) {
  return arrays::work_on(queue, array,
                         [&](const Queue& work, const kernport_array& view) -> Result<> {
                           KERNPORT_REQUIRE(value);
                           KERNPORT_TRY(arrays::check_writable(view));
                           KERNPORT_LET(bits, arrays::bits_for(view.type, *value));
                           return arrays::fill(work, view, bits);
                         });
}

kernport_status kernport_array_random(kernport_queue* queue, const kernport_array* array,
                                      uint64_t seed) {
  return arrays::work_on(queue, array,
                         [&](const Queue& work, const kernport_array& view) -> Result<> {
                           KERNPORT_TRY(arrays::check_writable(view));
                           return arrays::randomise(work, view, seed);
                         });
}

kernport_status kernport_array_copy(kernport_queue* queue, const kernport_array* to,
                                    const kernport_array* from) {
  return arrays::work_on(queue, to, [&](const Queue& work, const kernport_array& view) -> Result<> {
    KERNPORT_LET(source, arrays::partner_of(view, queue, from));
    return arrays::copy(work, view, source);
  });
}

kernport_status kernport_array_swap_cells(kernport_queue* queue, const kernport_array* a,
                                          const kernport_array* b) {
  return arrays::work_on(queue, a, [&](const Queue& work, const kernport_array& view) -> Result<> {
    KERNPORT_LET(other, arrays::partner_of(view, queue, b));
    KERNPORT_TRY(arrays::check_writable(other));
    return arrays::swap_cells(work, view, other);
  });
}

kernport_status kernport_array_upload(kernport_queue* queue, const kernport_array* to,
                                      kernport_type type, const void* data, uint64_t count,
                                      const int64_t* strides) {
  return arrays::work_on(queue, to, [&](const Queue& work, const kernport_array& view) {
    return arrays::transfer(work, view, {type, const_cast<void*>(data), count, strides},
                            arrays::Direction::upload);
  });
}

kernport_status kernport_array_download(kernport_queue* queue, const kernport_array* from,
                                        kernport_type type, void* out_data, uint64_t count,
                                        const int64_t* strides) {
  return arrays::work_on(queue, from, [&](const Queue& work, const kernport_array& view) {
    return arrays::transfer(work, view, {type, out_data, count, strides},
                            arrays::Direction::download);
  });
}

kernport_status kernport_array_sync_ghosts(kernport_queue* queue, const kernport_array* array,
                                           const kernport_ghost_rule* rules, uint32_t count) {
  return arrays::work_on(queue, array,
                         [&](const Queue& work, const kernport_array& view) -> Result<> {
                           KERNPORT_REQUIRE(rules);
                           return arrays::sync_ghosts(work, view, {rules, count});
                         });
}
