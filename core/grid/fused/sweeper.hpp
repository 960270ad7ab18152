// One fused sweep, compiled for a device: it advances the fields by several steps at a launch.
#pragma once

#include "codegen/fuse/sweep.hpp"
#include "grid/kernels/fields.hpp"

namespace kernport::grid {

// Says why, if the fields' arrays rule fusing out. Those that have no memory yet count as our own.
[[nodiscard]] Result<codegen::FusedTask> make_fused_task(const codegen::TimeLoop& loop,
                                                         const Site& site, const Fields& fields);

class Sweeper {
 public:
  // Any thread may call it. The task's loop and the site must outlive the result.
  [[nodiscard]] static Result<std::unique_ptr<Sweeper>> compile(const codegen::FusedTask& task,
                                                                const codegen::Fusion& fusion,
                                                                const Site& site);

  const codegen::FusedTask& task() const { return task_; }
  const codegen::Sweep& sweep() const { return sweep_; }
  kernport_kernel_info kernel_info() const { return entry_.kernel.info(); }
  std::int64_t march() const { return march_; }
  // Of the rings of all its groups.
  std::uint64_t scratch_bytes() const {
    return static_cast<std::uint64_t>(sweep_.scratch_bytes()) * groups_;
  }

  // Gets the memory that it needs beside the fields'. It serves these fields from then on.
  [[nodiscard]] Result<> allocate(Fields& fields);
  // Unless the loop needs no plain step, the fields are whole only after one.
  [[nodiscard]] Result<> enqueue(Fields& fields, Scalars& scalars);

 private:
  Sweeper(const codegen::FusedTask& task, codegen::Sweep sweep, const Site& site);

  [[nodiscard]] Result<> deal_blocks();
  Launch bind(const Fields& fields) const;

  codegen::FusedTask task_;
  codegen::Sweep sweep_;
  const Site& site_;
  std::vector<codegen::Destination> destinations_;
  Entry entry_;
  std::int64_t march_ = 1;
  Shape blocks_{};
  std::uint32_t groups_ = 0;
  Buffer clock_;
  std::map<codegen::Type, Buffer> scratch_;
  std::map<std::vector<const Array*>, Launch> launches_;  // by the holders of fields and spares
};

}  // namespace kernport::grid
