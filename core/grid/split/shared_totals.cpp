#include "grid/split/shared_totals.hpp"

#include "grid/split/combine.hpp"
#include "support/fail.hpp"

namespace kernport::grid {
namespace {

using TotalCells = std::vector<std::uint64_t>;

Result<TotalCells> read_cells(const Site& site, Totals& totals, std::size_t first,
                              std::size_t count) {
  TotalCells cells(count);
  KERNPORT_TRY(site.queue.read(cells, totals.buffer(), first * sizeof(std::uint64_t)));
  return cells;
}

Result<> write_cells(const Site& site, Totals& totals, std::size_t first, const TotalCells& cells) {
  return site.queue.write(totals.buffer(), first * sizeof(std::uint64_t), cells);
}

}  // namespace

Result<> share_reductions(const Site& site, Totals& totals, int kernel) {
  const codegen::Program& program = site.share->code.program;
  const std::vector<codegen::Reduction>& reductions = program.kernels[kernel].reductions;
  if (reductions.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(reductions, {}, &codegen::Reduction::total);
  const std::size_t first = lowest.total;
  KERNPORT_LET(own, read_cells(site, totals, first, highest.total + 1 - first));
  KERNPORT_LET(all, site.team.gather_lists<std::uint64_t>(own));
  for (const auto& [total, reducer, value] : reductions) {
    std::uint64_t& combined = own[total - first];
    combined = all[total - first];
    for (std::size_t at = total - first + own.size(); at < all.size(); at += own.size())
      combined = combine(reducer, program.totals[total].type, combined, all[at]);
  }
  return write_cells(site, totals, first, own);
}

Result<> share_probes(const Site& site, Totals& totals, int kernel) {
  const codegen::Share& share = *site.share;
  const std::vector<codegen::Expr>& probed = share.needs[kernel].probed;
  const std::size_t first = share.code.probers.at(kernel).first_total;
  const std::size_t count = probed.size();
  KERNPORT_LET(own, read_cells(site, totals, first, 2 * count));
  KERNPORT_LET(all, site.team.gather_lists<std::uint64_t>(own));
  for (std::size_t member = 0; member < all.size(); member += own.size()) {
    for (std::size_t at = 0; at < count; ++at) {
      const auto claim = static_cast<codegen::Claim>(all[member + count + at] & UINT8_MAX);
      if (claim == codegen::Claim::mine) own[at] = all[member + at];
      if (claim != codegen::Claim::too_far) continue;
      const codegen::Kernel& statement = share.code.program.kernels[kernel];
      const int field = statement.gathered[statement.graph[probed[at]].payload].field;
      return site.team.agree(
          refuse("a scalar statement reads '{}' further beyond its edge than a part of the split "
                 "grid is thick",
                 share.code.program.fields[field].name));
    }
  }
  return write_cells(site, totals, first, own);
}

}  // namespace kernport::grid
