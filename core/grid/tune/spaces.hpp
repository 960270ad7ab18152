// The schedules that the tuner may try for a kernel or for the fused sweep, and how it builds them.
#pragma once

#include "grid/kernels/winners.hpp"
#include "grid/tune/search.hpp"
#include "grid/tune/workbench.hpp"

namespace kernport::grid {

struct Entrant {
  Choice choice;
  Runner runner;
  bool spills = false;
  Search::Neighbours neighbours;  // that keep the parts which the user named
};

struct Space {
  std::vector<Proposal> seeds;  // the first is what a run takes with no tuning
  std::function<Result<Entrant>(const Choice& choice)> compile;  // on any thread
};

// The text that names every part of it.
std::string schedule_text(const Choice& choice, int rank);

// The workbench and the loop must outlive both. An earlier winner is the second seed.
[[nodiscard]] Result<Space> plain_space(const codegen::Program& program, int kernel,
                                        Workbench& bench, const Scalars& scalars,
                                        const std::optional<Winner>& earlier);
[[nodiscard]] Result<Space> fused_space(const codegen::TimeLoop& loop, Workbench& bench,
                                        const Scalars& scalars,
                                        const std::optional<Winner>& earlier);

}  // namespace kernport::grid
