// How the cells of a simulation's fields are read and written, whether its grid is split or not.
#include "grid/simulation/simulation.hpp"
#include "grid/split/elements.hpp"

using namespace kernport;

bool kernport_simulation::is_split(int field) const {
  return member_ != nullptr && lies_on_main_grid(code_, field);
}

Result<grid::Grid> kernport_simulation::grid_of(int field) const {
  if (is_split(field)) return site_.whole_grid();
  return grid::grid_of(code_, site_, code_.fields[field].grid);
}

Result<> kernport_simulation::write(int field, std::int64_t first,
                                    std::span<const std::byte> from) {
  KERNPORT_LET(whole, grid_of(field));
  KERNPORT_LET(held, array(field));
  if (!is_split(field)) return grid::upload(site_.queue, whole, *held, first, from);
  member_->note_write(field);
  return grid::upload_own(site_, *held, first, from);
}

Result<> kernport_simulation::read(int field, std::int64_t first, std::span<std::byte> to) {
  if (!is_split(field)) {
    KERNPORT_LET(whole, grid_of(field));
    KERNPORT_LET(held, array(field));
    return grid::download(site_.queue, whole, *held, first, to);
  }
  return team().together([&]() -> Result<> {
    constexpr std::size_t chunk_bytes = 8 << 20;
    const std::int64_t size = size_of(code_.fields[field].type);
    while (!to.empty()) {
      const std::span chunk = to.first(std::min(to.size(), chunk_bytes));
      KERNPORT_TRY(collect(field, first, std::ssize(chunk) / size, chunk.data()));
      KERNPORT_LET(bytes, team().broadcast(chunk));
      std::ranges::copy(bytes, chunk.begin());
      first += std::ssize(chunk) / size;
      to = to.subspan(chunk.size());
    }
    return {};
  });
}

Result<> kernport_simulation::collect(int field, std::int64_t first, std::int64_t count,
                                      std::byte* to) {
  Result<const grid::Array*> held = array(field);
  if (!held) return team().abandon(std::move(held.error()));
  return grid::collect(site_, **held, first, count, to);
}

Result<codegen::Box> kernport_simulation::own_box(int field, int member) const {
  if (is_split(field)) return site_.share->partition.box_of(member);
  KERNPORT_LET(whole, grid_of(field));
  codegen::Box box{};
  for (int axis = 0; axis < whole.rank; ++axis) box[axis].stop = whole.shape[axis];
  return box;
}

Result<> kernport_simulation::read_box(int field, const codegen::Box& box,
                                       std::span<std::byte> to) {
  KERNPORT_LET(window, window_on(field, box));
  return grid::download(site_.queue, window.grid, window.array, 0, to);
}

Result<> kernport_simulation::write_box(int field, const codegen::Box& box,
                                        std::span<const std::byte> from) {
  KERNPORT_LET(window, window_on(field, box));
  if (is_split(field)) member_->note_write(field);
  return grid::upload(site_.queue, window.grid, window.array, 0, from);
}

Result<grid::Window> kernport_simulation::window_on(int field, codegen::Box box) {
  KERNPORT_LET(local, grid::grid_of(code_, site_, code_.fields[field].grid));
  KERNPORT_LET(held, array(field));
  for (int axis = 0; is_split(field) && axis < local.rank; ++axis) {
    box[axis].first -= site_.share->local.origin[axis];
    box[axis].stop -= site_.share->local.origin[axis];
  }
  return grid::window_on(local, *held, box);
}
