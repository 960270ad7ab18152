#include "codegen/split/freshness.hpp"

#include <numeric>
#include <set>

namespace kernport::codegen {
namespace {

template <class Operation>
Depth along_each_axis(Depth a, const Depth& b, Operation operation) {
  std::ranges::transform(a, b, a.begin(), operation);
  return a;
}

Depth deeper_by(const Depth& a, const Depth& b) { return along_each_axis(a, b, std::plus()); }
Depth thinner_by(const Depth& a, const Depth& b) { return along_each_axis(a, b, std::minus()); }
Depth thinnest(const Depth& a, const Depth& b) { return along_each_axis(a, b, std::ranges::min); }

// The fields whose present cells the steps use.
std::set<int> live_fields(std::span<const Needs> needs, const Block& step, int steps,
                          std::size_t fields) {
  constexpr int overwritten = -1;
  std::vector<int> holds(fields);
  std::iota(holds.begin(), holds.end(), 0);
  std::set<int> live;
  for (int done = 0; done < steps; ++done) {
    for (const Action& action : step) {
      if (const auto* swap = std::get_if<Swap>(&action))
        std::swap(holds[swap->first], holds[swap->second]);
      const auto* call = std::get_if<Call>(&action);
      if (call == nullptr) continue;
      for (const auto& [field, reach] : needs[call->kernel].inputs) live.insert(holds[field]);
      for (const auto& [field, reach] : needs[call->kernel].outputs) holds[field] = overwritten;
    }
  }
  live.erase(overwritten);
  return live;
}

}  // namespace

Depth Freshness::margin_of(int kernel) const {
  const Needs& needs = needs_[kernel];
  return needs.keeps_close ? needs.store_reach : widest_margin(needs);
}

Shortage Freshness::shortage_of(int kernel) const {
  const Needs& needs = needs_[kernel];
  const Depth margin = margin_of(kernel);
  if (suffices(sound_margin(needs, margin), needs.store_reach)) return {};
  // All that would hold the kernel back goes in one exchange.
  Shortage shortage{.depth = deeper_by(margin, needs.reach)};
  for (const auto& [field, reach] : needs.inputs)
    if (!suffices(fresh_[field], deeper_by(margin, reach))) shortage.fields.push_back(field);
  return shortage;
}

Shortage Freshness::shortage_of(const Block& step, int steps) const {
  if (suffices(Freshness(*this).sweep(step, steps), {})) return {};
  Shortage shortage{.depth = ghosts_};
  for (const int field : live_fields(needs_, step, steps, fresh_.size()))
    if (!suffices(fresh_[field], ghosts_)) shortage.fields.push_back(field);
  return shortage;
}

void Freshness::refresh(const Shortage& shortage) {
  for (const int field : shortage.fields) fresh_[field] = shortage.depth;
}

Depth Freshness::sweep(const Block& step, int steps) {
  Depth spare = ghosts_;
  for (int done = 0; done < steps; ++done) {
    for (const Action& action : step) {
      if (const auto* swapped = std::get_if<Swap>(&action)) swap(*swapped);
      const auto* called = std::get_if<Call>(&action);
      if (called == nullptr) continue;
      const Needs& needs = needs_[called->kernel];
      const Depth margin = widest_margin(needs);
      spare = thinnest(spare, thinner_by(sound_margin(needs, margin), needs.store_reach));
      use_up(needs, margin);
    }
  }
  return spare;
}

Depth Freshness::sound_margin(const Needs& needs, Depth margin) const {
  for (const auto& [field, reach] : needs.inputs)
    margin = thinnest(margin, thinner_by(fresh_[field], reach));
  return margin;
}

Depth Freshness::widest_margin(const Needs& needs) const {
  return thinner_by(ghosts_, needs.reach);
}

void Freshness::use_up(const Needs& needs, const Depth& margin) {
  const Depth sound = sound_margin(needs, margin);
  for (const auto& [field, reach] : needs.outputs) fresh_[field] = thinner_by(sound, reach);
}

Depth ghosts_for_steps(const Program& program, std::span<const Needs> needs, int steps) {
  // With no layers at all, what the steps lack is what they need.
  return thinner_by({}, Freshness(program, needs, {}).sweep(program.step, steps));
}

}  // namespace kernport::codegen
