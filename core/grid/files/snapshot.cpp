#include "grid/files/snapshot.hpp"

#include "grid/simulation/simulation.hpp"
#include "grid/storage/transfer.hpp"

namespace kernport::files {

// The buffer is copied as it is, which needs no kernel, and so no compiler.
Result<Field> snapshot_of(Field field, const Queue& queue) {
  kernport_simulation& simulation = *field.simulation.get();
  const grid::Site& site = simulation.site();
  KERNPORT_LET(at, grid::find_named("field", simulation.program().ir.fields, field.name));
  KERNPORT_LET(live, simulation.array(at));
  const std::uint64_t bytes = live->buffer.size();
  KERNPORT_LET(room, grid::memory_left(site));
  // The steps that follow may need some too.
  if (bytes > room / 2) return fail(Status::out_of_memory, "no room to copy '{}'", field.name);

  grid::Array kept = *live;
  KERNPORT_LET(buffer, site.device.allocate(bytes));
  KERNPORT_TRY(site.queue.copy(buffer, 0, live->buffer, 0, bytes));
  KERNPORT_TRY(site.queue.finish());
  kept.buffer = std::move(buffer);
  KERNPORT_LET(own_grid, simulation.grid_of(at));
  field.read = [queue, kept, grid = own_grid](std::uint64_t first, Cells to) {
    return grid::download(queue, grid, kept, static_cast<std::int64_t>(first),
                          {static_cast<std::byte*>(to.data), to.count * kept.cell_size});
  };
  return field;
}

}  // namespace kernport::files
