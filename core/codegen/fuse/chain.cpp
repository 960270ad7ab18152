#include "codegen/fuse/chain.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <queue>

#include "codegen/fuse/landings.hpp"

namespace kernport::codegen {
namespace {

class Unroller {
 public:
  Unroller(const TimeLoop& loop, Chain& chain) : loop_(loop), chain_(chain) {
    chain.holders.resize(loop.program.fields.size());
    std::iota(chain.holders.begin(), chain.holders.end(), 0);
  }

  void add_step(int step) {
    for (const auto& item : loop_.program.step) {
      if (const auto* swap = std::get_if<Swap>(&item))
        std::swap(chain_.holders[swap->first], chain_.holders[swap->second]);
      else if (!is_empty(loop_.boxes[std::get<Call>(item).kernel]))
        add_call(std::get<Call>(item).kernel, step);
    }
  }

  // An array goes to new memory as a whole, so its unchanged components go with it.
  void mark_stores() {
    for (int field = 0; field < std::ssize(chain_.holders); ++field) {
      const std::vector<Fate>& fates = loop_.fates[field];
      bool changed = false;
      for (int component = 0; component < std::ssize(fates); ++component)
        changed |=
            fates[component] == Fate::kept && written_.contains({chain_.holders[field], component});
      for (int component = 0; changed && component < std::ssize(fates); ++component) {
        if (fates[component] == Fate::overwritten) continue;
        const int level = latest(field, component);
        chain_.levels[level].stored = true;
      }
    }
  }

 private:
  void add_call(int index, int step) {
    const Kernel& kernel = loop_.program.kernels[index];
    Stage stage{index, step};
    for (const Source& source : kernel.sources)
      stage.sources.push_back(latest(source.field, source.component));
    std::vector<int> previous;
    for (const Store& store : kernel.stores)
      previous.push_back(loop_.covers_all(index) ? no_level : latest(store.field, store.component));

    for (std::size_t at = 0; at < kernel.stores.size(); ++at) {
      const Store& store = kernel.stores[at];
      const int array = chain_.holders[store.field];
      stage.results.push_back(add_level({array, store.component, 0, store.value, previous[at]}));
      written_.emplace(array, store.component);
    }
    chain_.stages.push_back(std::move(stage));
  }

  int latest(int field, int component) {
    const int array = chain_.holders[field];
    if (!latest_.contains({array, component}))
      chain_.stages.push_back({.results = {add_level({array, component})}});
    return latest_.at({array, component});
  }

  int add_level(const Level& level) {
    chain_.levels.push_back(level);
    return latest_[{level.array, level.component}] = static_cast<int>(chain_.levels.size()) - 1;
  }

  const TimeLoop& loop_;
  Chain& chain_;
  std::map<std::pair<int, int>, int> latest_;  // by array and component
  std::set<std::pair<int, int>> written_;
};

void add_taps(const TimeLoop& loop, const Source& source, const Access& access, Stage& stage) {
  std::set<Tap> taps = {{stage.sources[access.source], access.offset}};
  std::int64_t choices = 1;
  for (int axis = 0; axis < loop.program.rank; ++axis) {
    const int offset = access.offset[axis];
    const Rule::Kind rule = rule_of(source, axis, offset >= 0).kind;
    const std::vector<Landing> landings = landings_of(rule, offset, loop.shape[axis]);
    choices =
        choices * (1 + std::ssize(landings)) + (offset != 0 && rule == Rule::constant ? 1 : 0);
    for (Tap tap : std::vector(taps.begin(), taps.end())) {
      for (const Landing& landing : landings) {
        tap.offset[axis] = landing.offset;
        taps.insert(tap);
      }
    }
  }
  stage.choices += choices - 1;
  stage.taps.merge(taps);
}

void find_reads(const TimeLoop& loop, const Kernel& kernel, const Chain& chain, Stage& stage) {
  std::vector<Expr> values;
  for (const int result : stage.results) {
    const Level& level = chain.levels[result];
    values.push_back(level.value);
    if (level.previous != no_level) stage.taps.insert({level.previous});
  }
  stage.nodes = kernel.graph.reachable(values);
  stage.accesses = accesses_among(kernel, stage.nodes);
  for (const Expr expr : stage.nodes) stage.operations += cost_of(kernel.graph[expr]);
  for (const Access& access : stage.accesses)
    add_taps(loop, kernel.sources[access.source], access, stage);
}

void drop_dead_work(const TimeLoop& loop, Chain& chain) {
  std::vector<bool> tapped(chain.levels.size());
  for (auto stage = chain.stages.rbegin(); stage != chain.stages.rend(); ++stage) {
    std::erase_if(stage->results,
                  [&](int level) { return !tapped[level] && !chain.levels[level].stored; });
    if (const auto kernel = stage->kernel)
      find_reads(loop, loop.program.kernels[*kernel], chain, *stage);
    for (const Tap& tap : stage->taps) tapped[tap.level] = true;
  }
  std::erase_if(chain.stages, [](const Stage& stage) { return stage.results.empty(); });
  for (int at = 0; at < std::ssize(chain.stages); ++at)
    for (const int level : chain.stages[at].results) chain.levels[level].stage = at;
}

// Only one stage can have a level as its previous one.
void find_rims(Chain& chain) {
  for (const Stage& stage : chain.stages)
    for (const int result : stage.results)
      if (const int kept = chain.levels[result].previous; kept != no_level)
        if (Level& level = chain.levels[kept]; !level.stored && !chain.stages[level.stage].kernel)
          level.rim_of = stage.kernel;
  for (const Stage& stage : chain.stages)
    for (const Access& access : stage.accesses)
      chain.levels[stage.sources[access.source]].rim_of.reset();
}

// Each stage runs as late as its readers allow, so that its results are held for the least time.
void place_stages(const Axes& axes, int prefetch, Chain& chain) {
  constexpr int unplaced = std::numeric_limits<int>::max();
  for (Stage& stage : chain.stages) stage.lag = unplaced;
  for (auto stage = chain.stages.rbegin(); stage != chain.stages.rend(); ++stage) {
    if (stage->lag == unplaced) stage->lag = 0;
    if (!stage->kernel) stage->lag -= prefetch;
    for (const Tap& tap : stage->taps) {
      Stage& maker = chain.stages[chain.levels[tap.level].stage];
      maker.lag = std::min(maker.lag, stage->lag - tap.offset[axes.z]);
      for (int axis = 0; axis < max_fused_rank; ++axis) {
        for (Reach* reach : {&maker.margin[axis], &chain.halo[axis]}) {
          reach->include(tap.offset[axis] - stage->margin[axis].low);
          reach->include(tap.offset[axis] + stage->margin[axis].high);
        }
      }
    }
  }
  int least = 0;
  for (const Stage& stage : chain.stages) least = std::min(least, stage.lag);
  for (Stage& stage : chain.stages) stage.lag -= least;
}

}  // namespace

std::vector<Destination> destinations_of(const TimeLoop& loop, const Chain& chain) {
  const std::vector<Field>& fields = loop.program.fields;
  std::vector<bool> loaded(fields.size());
  std::vector<bool> stored(fields.size());
  for (const Stage& stage : chain.stages)
    if (!stage.kernel) loaded[chain.levels[stage.results[0]].array] = true;
  for (const Level& level : chain.levels)
    if (level.stored) stored[level.array] = true;

  std::map<std::pair<Type, int>, std::queue<int>> idle;  // by type and components
  const auto idle_like = [&](int array) -> std::queue<int>& {
    return idle[{fields[array].type, fields[array].components}];
  };
  for (int field = 0; field < std::ssize(fields); ++field) {
    const int array = chain.holders[field];
    if (!loaded[array] &&
        std::ranges::count(loop.fates[field], Fate::overwritten) == std::ssize(loop.fates[field]))
      idle_like(array).push(array);
  }
  std::vector<Destination> destinations;
  for (int array = 0; array < std::ssize(fields); ++array) {
    if (!stored[array]) continue;
    int holder = loaded[array] ? array + static_cast<int>(fields.size()) : array;
    if (std::queue<int>& fitting = idle_like(array); loaded[array] && !fitting.empty()) {
      holder = fitting.front();
      fitting.pop();
    }
    destinations.push_back({array, holder});
  }
  return destinations;
}

Chain make_chain(const TimeLoop& loop, int steps, int prefetch) {
  Chain chain{steps};
  Unroller unroller(loop, chain);
  for (int step = 0; step < steps; ++step) unroller.add_step(step);
  unroller.mark_stores();
  drop_dead_work(loop, chain);
  find_rims(chain);
  place_stages(loop.axes, prefetch, chain);
  return chain;
}

}  // namespace kernport::codegen
