// The object behind a kernport_checkpointer. Each member of a team writes the pieces of its own
// cells, and the leader alone does all else to the directory.
#pragma once

#include "grid/checkpoint/directory.hpp"
#include "grid/simulation/simulation.hpp"

struct kernport_checkpointer : kernport::Counted<kernport_checkpointer> {
 public:
  template <class T = void>
  using Result = kernport::Result<T>;

  kernport_checkpointer(kernport::Ref<kernport_simulation> simulation,
                        kernport::checkpoint::Directory directory)
      : simulation_(std::move(simulation)), directory_(std::move(directory)) {}

  [[nodiscard]] Result<> open(bool may_replace);
  [[nodiscard]] Result<> save();

 private:
  using Manifest = kernport::checkpoint::Manifest;

  // Of one member's piece of a field. There is no piece if it has no bytes.
  struct Receipt {
    std::uint64_t bytes = 0;
    std::uint64_t checksum = 0;
  };

  const kernport::grid::Team& team() const { return simulation_->team(); }

  [[nodiscard]] Result<> claim(bool may_replace);
  [[nodiscard]] Result<Manifest> write_pieces();
  [[nodiscard]] Result<> write_own_cells(std::span<Receipt> receipts);
  [[nodiscard]] Result<> list_fields(std::span<const Receipt> receipts, Manifest& manifest) const;
  [[nodiscard]] Result<> write_records(Manifest& manifest) const;
  [[nodiscard]] Result<> commit(Manifest manifest);

  kernport::Ref<kernport_simulation> simulation_;
  kernport::checkpoint::Directory directory_;
  std::uint64_t generation_ = 0;

  // The leader's.
  kernport::platform::FileLock lock_;
  std::vector<kernport::checkpoint::Table> saved_records_;
  std::uint64_t saved_edition_ = 0;
};
