#include "grid/checkpoint/restore.hpp"

#include <map>

#include "grid/checkpoint/cells.hpp"
#include "grid/checkpoint/checksum.hpp"
#include "grid/checkpoint/names.hpp"
#include "grid/checkpoint/pieces.hpp"
#include "grid/site/shaping.hpp"

namespace kernport::checkpoint {
namespace {

template <class T>
Result<T> with_its_name(const Directory& directory, Result<T> result) {
  if (!result)
    result.error().message.insert(0, fmt::format("cannot resume from '{}': ", directory.name()));
  return result;
}

Result<Manifest> accept(std::string_view text, const kernport_program* program) {
  Result<Manifest> manifest = parse_manifest(text);
  if (!manifest) return refuse("'{}' {}", manifest_name, manifest.error().message);
  if (program != nullptr && manifest->program != checksum_of(program->ir.words))
    return refuse("it is a checkpoint of another program: only comments and spacing may differ");
  return manifest;
}

Failure misfit(std::string_view name) {
  return refuse("'{}' is damaged: what it says of '{}' does not fit the program", manifest_name,
                name);
}

// All that can be known without reading the pieces.
Result<> check_fit(kernport_simulation& simulation, const Directory& directory,
                   const Manifest& manifest) {
  if (const Extents shape = main_shape_of(simulation); shape != manifest.shape)
    return refuse("the checkpoint has the shape {}, not {}", grid::shape_text(manifest.shape),
                  grid::shape_text(shape));
  for (const auto* tables : {&manifest.fields, &manifest.records})
    for (const Table& table : *tables)
      for (const Piece& piece : table.pieces) KERNPORT_TRY(directory.look_for(piece));
  return {};
}

Result<> restore_numbers(kernport_simulation& simulation, const Manifest& manifest,
                         std::vector<bool>& has_value) {
  const codegen::Program& ir = simulation.program().ir;
  for (const auto& [name, value] : manifest.parameters) {
    const std::optional<int> parameter = grid::position_of(ir.parameters, name);
    if (!parameter) return misfit(name);
    KERNPORT_TRY(simulation.set(*parameter, value));
  }
  for (const codegen::Total& total : ir.totals) has_value.push_back(!is_reduction(total));
  for (const auto* numbers : {&manifest.states, &manifest.reductions})
    for (const auto& [name, value] : *numbers) {
      const std::optional<int> total = grid::position_of(grid::named_totals(ir), name);
      if (!total) return misfit(name);
      KERNPORT_TRY(simulation.set_state(*total, value));
      has_value[*total] = true;
    }
  return {};
}

Result<> restore_shapes(kernport_simulation& simulation, const Manifest& manifest) {
  const codegen::Program& ir = simulation.program().ir;
  std::map<int, std::span<const std::int64_t>> waiting;  // by field
  for (const Table& table : manifest.fields) {
    const std::optional<int> field = grid::position_of(ir.fields, table.name);
    if (!field) return misfit(table.name);
    const std::size_t rank = ir.grids[ir.fields[*field].grid].rank;
    if (grid::count_open_axes(ir, ir.fields[*field]) > 0)
      waiting[*field] = std::span(table.shape).first(std::min(rank, table.shape.size()));
  }
  // A shape may depend on others, in any order of the text.
  const auto takes_its_shape = [&](const auto& entry) {
    return simulation.reshape(entry.first, entry.second).has_value();
  };
  while (!waiting.empty())
    if (std::erase_if(waiting, takes_its_shape) == 0)
      return misfit(ir.fields[waiting.begin()->first].name);
  return {};
}

Result<> restore_field(kernport_simulation& simulation, int field, const Directory& directory,
                       const Manifest& manifest) {
  const std::optional<Table> blank = table_of(simulation, field);
  if (!blank) return {};
  const std::optional<int> at = grid::position_of(manifest.fields, blank->name);
  const Table& table = at ? manifest.fields[*at] : *blank;
  if (table.type != blank->type || table.shape != blank->shape) return misfit(table.name);
  if (table.pieces.empty() && !simulation.has_memory(field)) return {};

  KERNPORT_LET(whole, simulation.grid_of(field));
  KERNPORT_LET(region, own_region(simulation, field, simulation.team().member()));
  return read_pieces(directory, table, region,
                     [&](const Region& chunk, std::span<std::byte> elements) {
                       return simulation.write_box(field, box_of(whole, chunk), elements);
                     });
}

Result<> restore_record(kernport_simulation& simulation, const Table& table,
                        const Directory& directory) {
  const std::vector<codegen::Record>& records = simulation.program().ir.records;
  const std::optional<int> record = grid::position_of(records, table.name);
  if (!record) return misfit(table.name);
  const std::int64_t rows = table.pieces.empty() ? 0 : table.pieces.back().region[0].stop;
  const Table blank = table_of(records[*record], rows);
  if (table.type != blank.type || table.shape != blank.shape) return misfit(table.name);
  return read_pieces(directory, table, all_of(table.shape),
                     [&](const Region&, std::span<std::byte> elements) {
                       simulation.records().extend(*record, elements);
                       return Result<>();
                     });
}

Result<> restore_data(kernport_simulation& simulation, const Directory& directory,
                      const Manifest& manifest, std::vector<bool>& has_value) {
  KERNPORT_TRY(restore_numbers(simulation, manifest, has_value));
  KERNPORT_TRY(restore_shapes(simulation, manifest));
  for (int field = 0; field < std::ssize(simulation.program().ir.fields); ++field)
    KERNPORT_TRY(restore_field(simulation, field, directory, manifest));
  simulation.records().clear();
  for (const Table& table : manifest.records)
    KERNPORT_TRY(restore_record(simulation, table, directory));
  return {};
}

Result<> restore_together(kernport_simulation& simulation, const Directory& directory) {
  const grid::Team& team = simulation.team();
  const Result<std::string> read = team.leads() ? directory.read_manifest() : std::string();
  KERNPORT_TRY(team.agree(read.map([](const std::string&) {})));
  KERNPORT_LET(bytes, team.broadcast(std::as_bytes(std::span(*read))));
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  KERNPORT_LET(manifest, accept(text, &simulation.program()));
  KERNPORT_TRY(team.agree(check_fit(simulation, directory, manifest)));

  grid::Milestone milestone = simulation.milestone();
  milestone.is_whole = false;
  simulation.set_milestone(milestone);
  milestone = {manifest.iteration, manifest.is_initialised, manifest.has_ended};
  KERNPORT_TRY(team.agree(restore_data(simulation, directory, manifest, milestone.has_value)));
  simulation.set_milestone(milestone);
  simulation.lineage().insert(checksum_of(text));
  return {};
}

}  // namespace

Result<Manifest> describe(const Directory& directory, const kernport_program* program) {
  return with_its_name(directory, directory.read_manifest().and_then([&](std::string_view text) {
    return accept(text, program);
  }));
}

Result<> restore(kernport_simulation& simulation, const Directory& directory) {
  return with_its_name(directory, restore_together(simulation, directory));
}

}  // namespace kernport::checkpoint
