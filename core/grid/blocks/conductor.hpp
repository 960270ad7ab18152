// Carries out blocks: launches their kernels, swaps their fields, runs their loops and keeps their
// records. It waits for the device only to learn what a condition came to.
#pragma once

#include <functional>
#include <set>

#include "grid/blocks/records.hpp"
#include "grid/blocks/rehearsal.hpp"
#include "grid/stopwatch.hpp"

namespace kernport::grid {

inline constexpr double seconds_between_reports = 0.1;

class Conductor {
 public:
  // Whether the run may go on.
  using CheckIn = std::function<Result<bool>()>;

  // `member` is null unless the grid is split.
  Conductor(const codegen::Program& program, const Site& site, Fields& fields, Executor& executor,
            Member* member, const Scalars& scalars, Records& records);

  KnownTotals& known_totals() { return known_totals_; }
  const KnownTotals& known_totals() const { return known_totals_; }
  // False from the start of a block to its end, which a failure never reaches.
  bool is_between_blocks() const { return is_between_blocks_; }
  void set_between_blocks(bool is_between) { is_between_blocks_ = is_between; }
  Rehearsal rehearsal() const { return {fields_, executor_, member_, scalars_, known_totals_}; }

  // It is asked now and then while the loops of one block last long. It may be empty.
  void on_check_in(CheckIn check_in) { check_in_ = std::move(check_in); }

  // Says whether the block came to an Exit of its own that was met. For messages, `name` is "init"
  // or "finish", or "step" with the step's number.
  [[nodiscard]] Result<bool> enqueue(codegen::Actions block, std::string_view name,
                                     std::optional<std::uint64_t> number = {});

 private:
  [[nodiscard]] Result<bool> perform(codegen::Actions actions, std::uint64_t round);
  [[nodiscard]] Result<> call(int kernel);
  [[nodiscard]] Result<> swap_fields(const codegen::Swap& swap);
  [[nodiscard]] Result<> loop(const codegen::Loop& loop, codegen::Actions body);
  [[nodiscard]] Result<bool> is_met(const codegen::Exit& exit, std::uint64_t round);
  [[nodiscard]] Result<> check_in();
  std::string whereabouts() const;

  const Site& site_;
  Fields& fields_;
  Executor& executor_;
  Member* member_;
  const Scalars& scalars_;
  Records& records_;
  KnownTotals known_totals_;
  bool is_between_blocks_ = true;
  CheckIn check_in_;
  std::set<const codegen::Loop*> warned_of_;

  // Of the block that is running.
  std::string_view name_;
  std::optional<std::uint64_t> number_;
  std::optional<Stopwatch> since_check_in_;  // from the first loop on
  std::uint64_t rounds_ = 0;
};

}  // namespace kernport::grid
