#include "grid/checkpoint/checkpointer.hpp"

#include "grid/checkpoint/cells.hpp"
#include "grid/checkpoint/checksum.hpp"
#include "grid/checkpoint/names.hpp"
#include "grid/checkpoint/pieces.hpp"
#include "grid/checkpoint/record_log.hpp"

using namespace kernport;
using namespace kernport::checkpoint;

namespace {

// With neither fields nor records.
Result<Manifest> begin_manifest(kernport_simulation& simulation) {
  const codegen::Program& ir = simulation.program().ir;
  const grid::Milestone milestone = simulation.milestone();
  Manifest manifest{checksum_of(ir.words), main_shape_of(simulation), milestone.iteration,
                    milestone.is_initialised, milestone.has_ended};
  for (int at = 0; at < std::ssize(ir.parameters); ++at)
    manifest.parameters.push_back({ir.parameters[at].name, simulation.scalars().get(at)});
  for (int at = 0; at < std::ssize(grid::named_totals(ir)); ++at) {
    if (!milestone.has_value[at]) continue;
    KERNPORT_LET(value, simulation.total(at));
    (is_state(ir.totals[at]) ? manifest.states : manifest.reductions)
        .push_back({ir.totals[at].name, value});
  }
  return manifest;
}

}  // namespace

Result<> kernport_checkpointer::open(bool may_replace) {
  KERNPORT_TRY(team().agree(team().leads() ? claim(may_replace) : Result<>()));
  KERNPORT_LET(generations, team().gather_values(generation_));
  generation_ = generations.front();
  return {};
}

Result<> kernport_checkpointer::claim(bool may_replace) {
  KERNPORT_LET(lock, directory_.claim());
  lock_ = std::move(lock);
  if (directory_.has_manifest() && !may_replace) {
    const Result<std::string> text = directory_.read_manifest();
    if (!text || !simulation_->lineage().contains(checksum_of(*text)))
      return refuse(
          "'{}' holds the checkpoint of another run: resume from it, remove it, or name another "
          "directory",
          directory_.name());
  }
  generation_ = directory_.last_generation();
  // A killed run may have renamed its manifest without seeing that onto the disk.
  KERNPORT_TRY(directory_.flush());
  directory_.sweep();
  return {};
}

Result<> kernport_checkpointer::save() {
  KERNPORT_TRY(team().agree(
      simulation_->milestone().is_whole
          ? Result<>()
          : refuse("no checkpoint can be saved, since the last run or restore ended halfway "
                   "through its work")));
  ++generation_;
  Result<Manifest> manifest = write_pieces();
  if (!team().leads()) return team().agree(manifest.map([](const Manifest&) {}));
  Result<> saved = manifest ? commit(std::move(*manifest)) : Failure(std::move(manifest.error()));
  // The old pieces may go only when the new manifest is sure to outlast a loss of power.
  Result<> flushed = directory_.flush();
  if (flushed) directory_.sweep();
  return team().agree(saved ? std::move(flushed) : std::move(saved));
}

// Only the leader's result is filled in.
Result<Manifest> kernport_checkpointer::write_pieces() {
  std::vector<Receipt> receipts(simulation_->program().ir.fields.size());
  KERNPORT_TRY(team().agree(write_own_cells(receipts)));
  KERNPORT_LET(gathered, team().gather(std::as_bytes(std::span(receipts))));
  receipts.resize(gathered.size() / sizeof(Receipt));
  std::ranges::copy(gathered, std::as_writable_bytes(std::span(receipts)).begin());

  KERNPORT_LET(manifest, begin_manifest(*simulation_));
  if (team().leads()) {
    KERNPORT_TRY(list_fields(receipts, manifest));
    KERNPORT_TRY(write_records(manifest));
  }
  return std::move(manifest);
}

Result<> kernport_checkpointer::write_own_cells(std::span<Receipt> receipts) {
  for (int field = 0; field < std::ssize(receipts); ++field) {
    if (!simulation_->has_memory(field) || !(team().leads() || simulation_->is_split(field)))
      continue;
    KERNPORT_LET(whole, simulation_->grid_of(field));
    KERNPORT_LET(region, own_region(*simulation_, field, team().member()));
    const auto fetch = [&](const Region& chunk, std::span<std::byte> elements) {
      return simulation_->read_box(field, box_of(whole, chunk), elements);
    };
    KERNPORT_LET(piece,
                 write_piece(directory_, field_piece_name(generation_, field, team().member()),
                             table_of(*simulation_, field)->type, region, fetch));
    receipts[field] = {piece.bytes, piece.checksum};
  }
  return team().leads() ? Result<>() : directory_.flush();
}

// The receipts are by member, and then by field.
Result<> kernport_checkpointer::list_fields(std::span<const Receipt> receipts,
                                            Manifest& manifest) const {
  const int fields = static_cast<int>(simulation_->program().ir.fields.size());
  for (int field = 0; field < fields; ++field) {
    std::optional<Table> table = table_of(*simulation_, field);
    if (!table) continue;
    for (int member = 0; member < team().members(); ++member) {
      const auto [bytes, checksum] = receipts[member * fields + field];
      if (bytes == 0) continue;
      KERNPORT_LET(region, own_region(*simulation_, field, member));
      const Piece piece{field_piece_name(generation_, field, member), region, bytes, checksum};
      if (const Result<> found = directory_.look_for(piece); !found)
        return fail(Status::io_failed, "cannot save to '{}', which all ranks must share: {}",
                    directory_.name(), found.error().message);
      table->pieces.push_back(piece);
    }
    manifest.fields.push_back(std::move(*table));
  }
  return {};
}

Result<> kernport_checkpointer::write_records(Manifest& manifest) const {
  const std::vector<codegen::Record>& declared = simulation_->program().ir.records;
  const grid::Records& records = simulation_->records();
  const bool have_only_grown = !saved_records_.empty() && saved_edition_ == records.edition();
  for (int at = 0; at < std::ssize(declared); ++at) {
    std::span<const Piece> saved;
    if (have_only_grown) saved = saved_records_[at].pieces;
    manifest.records.push_back(table_of(declared[at], static_cast<std::int64_t>(records.rows(at))));
    KERNPORT_TRY(save_record(directory_, record_piece_name(generation_, at), records.table(at),
                             saved, manifest.records.back()));
  }
  return {};
}

Result<> kernport_checkpointer::commit(Manifest manifest) {
  const std::string text = print_manifest(manifest);
  KERNPORT_TRY(directory_.flush());
  KERNPORT_TRY(directory_.replace_manifest(text));
  simulation_->lineage().insert(checksum_of(text));
  saved_records_ = std::move(manifest.records);
  saved_edition_ = simulation_->records().edition();
  return {};
}
