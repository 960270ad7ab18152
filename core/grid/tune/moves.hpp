// The schedules that lie next to one. A move keeps its place in the list whatever it is made from,
// and may give a schedule that is impossible, or the same again.
#pragma once

#include "codegen/fuse/sweep.hpp"
#include "grid/tune/search.hpp"

namespace kernport::grid {

// Both lists begin with the moves that most often pay.
std::vector<Choice> plain_moves(const codegen::Task& task, const Choice& from);
// `march` is the one that `from` runs with, or 0 to leave it alone.
std::vector<Choice> fused_moves(const codegen::FusedTask& task, const Choice& from,
                                std::int64_t march);

}  // namespace kernport::grid
