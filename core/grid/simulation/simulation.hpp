// The object behind a kernport_simulation: a program's state, and its time loop.
#pragma once

#include "grid/blocks/conductor.hpp"
#include "grid/blocks/step_graph.hpp"
#include "grid/fused/fused_steps.hpp"
#include "grid/program.hpp"
#include "grid/simulation/milestone.hpp"
#include "grid/storage/transfer.hpp"
#include "grid/tune/tuner.hpp"

struct kernport_simulation : kernport::Counted<kernport_simulation> {
 public:
  template <class T = void>
  using Result = kernport::Result<T>;
  using Progress = kernport::grid::Progress;

  kernport_simulation(kernport::Ref<kernport_program> program, kernport::grid::Site site);

  kernport_program& program() const { return *program_; }
  const kernport::grid::Site& site() const { return site_; }
  [[nodiscard]] Result<> use_queue(kernport::Queue queue);
  const kernport::grid::Scalars& scalars() const { return scalars_; }
  [[nodiscard]] Result<> set(int parameter, const kernport_scalar& value);

  [[nodiscard]] Result<const kernport::grid::Array*> array(int field) {
    return fields_.require(field);
  }
  // Otherwise the field is zero.
  bool has_memory(int field) const { return static_cast<bool>(fields_.arrays()[field]->buffer); }
  // All of it, even if the field is split.
  [[nodiscard]] Result<kernport::grid::Grid> grid_of(int field) const;
  // These copy elements of the whole field, in C order. Of a split one each member keeps what is
  // its own, and all read together.
  [[nodiscard]] Result<> write(int field, std::int64_t first, std::span<const std::byte> from);
  [[nodiscard]] Result<> read(int field, std::int64_t first, std::span<std::byte> to);
  // Reads a split field for the leader alone.
  [[nodiscard]] Result<> collect(int field, std::int64_t first, std::int64_t count, std::byte* to);
  const kernport::grid::Team& team() const { return site_.team; }
  // Otherwise each member holds all of the field.
  bool is_split(int field) const;
  // The cells of grid_of(field) that a member answers for: all of them unless the field is split.
  [[nodiscard]] Result<kernport::codegen::Box> own_box(int field, int member) const;
  // These copy a box of this member's own cells, in C order. The others take no part.
  [[nodiscard]] Result<> read_box(int field, const kernport::codegen::Box& box,
                                  std::span<std::byte> to);
  [[nodiscard]] Result<> write_box(int field, const kernport::codegen::Box& box,
                                   std::span<const std::byte> from);
  [[nodiscard]] Result<> reshape(int field, std::span<const std::int64_t> shape);
  // A field that awaits its shape takes the view's.
  [[nodiscard]] Result<> bind(int field, const kernport_array& view);
  [[nodiscard]] Result<kernport_scalar> total(int which);
  [[nodiscard]] Result<> set_state(int total, const kernport_scalar& value);
  kernport::grid::Records& records() { return records_; }

  const kernport::grid::FusedSteps& fused_steps() const { return fused_steps_; }
  bool has_ended() const { return has_ended_; }
  kernport::grid::Milestone milestone() const;
  void set_milestone(const kernport::grid::Milestone& milestone);
  // The checksums of the manifests that it has restored or saved, and so may replace.
  std::set<std::uint64_t>& lineage() { return lineage_; }

  void keep_steps_whole(bool is_wanted) { keeps_steps_whole_ = is_wanted; }
  void on_progress(Progress progress) { progress_ = std::move(progress); }
  [[nodiscard]] Result<> run(std::uint64_t steps, bool with_finish);
  [[nodiscard]] Result<> call(int kernel);

  [[nodiscard]] Result<> tune(double budget_seconds);
  [[nodiscard]] Result<std::string> explain(std::uint64_t steps);

 private:
  using Actions = kernport::codegen::Actions;

  [[nodiscard]] Result<kernport::grid::Array> adopt(int field, const kernport_array& view);
  [[nodiscard]] Result<kernport::grid::Window> window_on(int field, kernport::codegen::Box box);
  [[nodiscard]] Result<> check_not_recording() const;
  [[nodiscard]] Result<> begin_run(Result<> prepared);
  [[nodiscard]] Result<bool> report(std::uint64_t done, std::uint64_t total) const;
  [[nodiscard]] Result<> prepare(std::uint64_t steps, bool with_finish);
  [[nodiscard]] Result<> enqueue_run(std::uint64_t steps, bool with_finish);
  [[nodiscard]] Result<> enqueue_step(Actions actions);
  [[nodiscard]] Result<> test_ending();
  [[nodiscard]] Result<> enqueue_plain_steps(std::uint64_t steps);
  [[nodiscard]] Result<> enqueue_steps(std::uint64_t steps);
  [[nodiscard]] Result<> catch_up();
  [[nodiscard]] Result<> step_and_report(std::uint64_t steps);
  void forget_arrays();
  [[nodiscard]] Result<> conclude(Result<> outcome);

  kernport::Ref<kernport_program> program_;
  kernport::grid::Site site_;
  const kernport::codegen::Program& code_;  // the program's, or what this member runs of it
  kernport::grid::Fields fields_;
  kernport::grid::Scalars scalars_;
  kernport::grid::Executor executor_;
  std::unique_ptr<kernport::grid::Member> member_;  // if the grid is split
  kernport::grid::Records records_;
  kernport::grid::Conductor conductor_;
  kernport::grid::StepGraph step_graph_;
  kernport::grid::FusedSteps fused_steps_;
  std::uint64_t steps_owed_ = 0;  // too few for a sweep, or needed after the last
  Progress progress_;
  bool reports_ = false;  // some member has a progress function
  bool initialised_ = false;
  Actions ending_;  // of `step until`
  bool has_ended_ = false;
  bool keeps_steps_whole_ = false;
  bool must_stop_ = false;  // as was asked in the middle of a block that is kept whole
  std::set<std::uint64_t> lineage_;
};
