#include "grid/arrays/copy.hpp"

#include <bit>
#include <cstring>

#include "grid/arrays/kernels.hpp"
#include "grid/arrays/layout.hpp"
#include "grid/files/convert.hpp"
#include "support/fail.hpp"

namespace kernport::arrays {
namespace {

// Where in a 64-bit word the bytes of a narrower number lie.
std::byte* low_bytes(std::uint64_t& word, std::size_t size) {
  const std::size_t first = std::endian::native == std::endian::little ? 0 : sizeof word - size;
  return reinterpret_cast<std::byte*>(&word) + first;
}

// Of a simplified view.
bool is_one_run(const View& view) { return view.rank == 1 && view.strides[0] == 1; }

// Runs `statements` on simplified views, as fields of unsigned cells, which carry any bits.
Result<> move_bits(const Queue& queue, std::string_view statements, std::vector<View> views,
                   std::uint64_t bits = 0) {
  for (View& view : views)
    view.type = KERNPORT_U8 + std::countr_zero(kernport_type_size(view.type));
  const View first = views.front();
  const std::uint32_t rank = std::min<std::uint32_t>(first.rank, KERNPORT_MAX_RANK);
  const Numbers shape = shape_of(first);
  const auto axis_of = [&](auto place) {
    return static_cast<std::uint32_t>(place - shape.begin());
  };
  // Kernels are vectorised along the last axis, so a short one gives way to the longest.
  constexpr std::int64_t short_row = 16;
  if (shape.back() < short_row)
    for (View& view : views)
      exchange_axes(view, axis_of(std::ranges::max_element(shape)), first.rank - 1);

  const std::string text =
      fmt::format("field {} : u{}[{}]\nparam bits : u64 = 0\n{}",
                  views.size() == 1 ? "to" : "to, from", 8 * cell_bytes(first), rank, statements);
  const std::int64_t slabs = first.rank > rank ? views.front().shape[0] : 1;
  for (std::int64_t slab = 0; slab < slabs; ++slab) {
    Errand errand{text, views, bits};
    if (first.rank > rank)
      for (View& view : errand.fields) view = at_index(view, 0, slab);
    KERNPORT_TRY(enqueue(queue, std::move(errand)));
  }
  return {};
}

Result<> copy_apart(const Queue& queue, View to, View from) {
  simplify(to, from);
  if (!is_one_run(to) || !is_one_run(from))
    return move_bits(queue, "kernel copy { to = from }", {to, from});
  const std::int64_t size = cell_bytes(to);
  return queue.copy(Buffer::share(to.buffer), to.offset * size, Buffer::share(from.buffer),
                    from.offset * size, to.shape[0] * size);
}

Result<Allocated> duplicate(const Queue& queue, const View& view) {
  KERNPORT_LET(spare, allocate(device_of(view), view.type, shape_of(view)));
  KERNPORT_TRY(copy_apart(queue, spare.view, view));
  return std::move(spare);
}

}  // namespace

Result<std::uint64_t> bits_for(kernport_type type, const kernport_scalar& value) {
  const char* const name = kernport_type_name(value.type);
  if (name == nullptr) return refuse("{} is not a type", value.type);
  const kernport_type member = value.type <= KERNPORT_F64   ? KERNPORT_F64
                               : value.type <= KERNPORT_I64 ? KERNPORT_I64
                                                            : KERNPORT_U64;
  std::uint64_t bits = 0;
  if (const auto misfit = files::convert(member, std::as_bytes(std::span(&value.as, 1)), type,
                                         low_bytes(bits, kernport_type_size(type))))
    return refuse("the array is {}, which cannot hold {}", kernport_type_name(type), misfit->value);
  return bits;
}

Result<> fill(const Queue& queue, View to, std::uint64_t bits) {
  if (count_cells(to) == 0) return {};
  View same = to;
  simplify(to, same);
  if (!is_one_run(to)) return move_bits(queue, "kernel fill { to = bits }", {to}, bits);
  const std::uint32_t size = kernport_type_size(to.type);
  return check(kernport_queue_fill(queue.get(), to.buffer, to.offset * size, to.shape[0] * size,
                                   low_bytes(bits, size), size));
}

Result<> randomise(const Queue& queue, View to, std::uint64_t seed) {
  const char* const type = kernport_type_name(to.type);
  if (to.type != KERNPORT_F32 && to.type != KERNPORT_F64)
    return refuse("random numbers are f32 or f64, but the array is {}", type);
  const kernport_device_info device = device_of(to).info();
  if (to.type == KERNPORT_F64 && (device.features & KERNPORT_FEATURE_F64) == 0)
    return fail(Status::unsupported, "the array's random numbers need f64, which {} lacks",
                device.name);
  if (count_cells(to) == 0) return {};

  if (to.rank == 0) to.shape[0] = to.rank = 1;
  const std::string text =
      fmt::format("field to : {}[{}]\nparam seed : u64 = 0\nkernel random {{ to = uniform(seed) }}",
                  type, std::min<std::uint32_t>(to.rank, KERNPORT_MAX_RANK));
  if (to.rank < max_axes) return enqueue(queue, {text, {to}, seed});
  for (std::int64_t last = 0; last < to.shape[max_axes - 1]; ++last)
    KERNPORT_TRY(enqueue(
        queue, {text, {at_index(to, max_axes - 1, last)}, seed, static_cast<std::uint64_t>(last)}));
  return {};
}

Result<> copy(const Queue& queue, View to, View from) {
  if (count_cells(to) == 0) return {};
  simplify(to, from);
  if (!may_overlap(to, from)) return copy_apart(queue, to, from);
  KERNPORT_LET(kept, duplicate(queue, from));
  return copy_apart(queue, to, kept.view);
}

Result<> swap_cells(const Queue& queue, View a, View b) {
  if (count_cells(a) == 0) return {};
  simplify(a, b);
  if (may_overlap(a, b)) return refuse("two arrays that overlap cannot trade their cells");
  KERNPORT_LET(kept, duplicate(queue, a));
  KERNPORT_TRY(copy_apart(queue, a, b));
  return copy_apart(queue, b, kept.view);
}

}  // namespace kernport::arrays
