#include "grid/tune/race.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <list>
#include <thread>

#include "support/log.hpp"

namespace kernport::grid {
namespace {

constexpr std::size_t challengers = 3;
constexpr int fewest_rounds = 2;  // of the final
constexpr int most_rounds = 7;
constexpr double clear_win = 0.99;  // of the default's time
constexpr double hopeless = 1.15;   // times the best

struct Finalist {
  Entrant entrant;
  double seconds = 0;
  double seconds_to_time = 0;
  std::vector<double> rounds = {};
};

// A heat under way.
struct Lane {
  explicit Lane(Heat its) : heat(std::move(its)), search(heat.space.seeds) {}

  double best_seconds() const {
    double best = HUGE_VAL;
    for (const Finalist& finalist : finalists) best = std::min(best, finalist.seconds);
    return best;
  }

  Heat heat;
  Search search;
  std::list<Finalist> finalists;  // the default, and the best of the others
  std::optional<Error> failure;   // of the default
  int started = 0;
  double compiling = 0;  // seconds in all, as estimated
  double slowness = 1;   // of its compiles, against their estimates
  double seconds_to_time = 0;
};

struct Job {
  Lane* lane;
  Proposal proposal;
  bool is_default;
  std::future<std::pair<Result<Entrant>, double>> compiled;  // and in how many seconds

  bool is_ready(std::chrono::milliseconds wait = {}) const {
    return compiled.wait_for(wait) == std::future_status::ready;
  }
};

class Race {
 public:
  Race(std::vector<Heat> heats, Workbench& bench, const Stopwatch& watch, double deadline,
       const Tick& tick)
      : bench_(bench), watch_(watch), deadline_(deadline), tick_(tick) {
    for (Heat& heat : heats) lanes_.emplace_back(std::move(heat));
  }

  Result<std::vector<Result<Standing>>> run() {
    KERNPORT_TRY(hold_heats());
    KERNPORT_TRY(hold_final());
    std::vector<Result<Standing>> standings;
    for (Lane& lane : lanes_) standings.push_back(standing_of(lane));
    return standings;
  }

 private:
  // A CPU device would share its cores with the compilers, so there they take turns.
  bool takes_turns() const { return !bench_.site().target.machine.is_gpu; }
  std::size_t workers() const {
    const unsigned cores = std::clamp(std::thread::hardware_concurrency(), 1U, 32U);
    return takes_turns() || cores < 4 ? cores : cores - 1;
  }

  double seconds_of_a_round() const {
    double seconds = 0;
    for (const Lane& lane : lanes_)
      for (const Finalist& finalist : lane.finalists)
        if (lane.finalists.size() > 1) seconds += finalist.seconds_to_time;
    return seconds;
  }
  double seconds_left() const {
    return deadline_ - watch_.seconds() - fewest_rounds * seconds_of_a_round();
  }

  Result<> hold_heats() {
    while (true) {
      if (!takes_turns() || jobs_.empty())
        while (jobs_.size() < workers() && start_job()) {
        }
      if (jobs_.empty()) return {};
      KERNPORT_TRY(tick_());
      const auto is_ready = [](const Job& job) { return job.is_ready(); };
      const auto busy = std::ranges::find_if_not(jobs_, is_ready);
      const auto ready = std::ranges::find_if(jobs_, is_ready);
      if (busy != jobs_.end() && (takes_turns() || ready == jobs_.end())) {
        busy->is_ready(std::chrono::milliseconds(2));
      } else {
        KERNPORT_TRY(judge(*ready));
        jobs_.erase(ready);
      }
    }
  }

  // For the lane that is furthest behind its share, and has something that there is time for.
  bool start_job() {
    std::vector<Lane*> order;
    for (Lane& lane : lanes_)
      if (!lane.failure) order.push_back(&lane);
    std::ranges::stable_sort(order, {}, [](const Lane* lane) {
      return lane->heat.weight > 0 ? lane->compiling / lane->heat.weight : 0;
    });
    double left = seconds_left();
    for (const Job& job : jobs_) left -= job.lane->seconds_to_time;
    for (Lane* lane : order) {
      const bool is_due = lane->started == 0 || lane->heat.weight == 0;
      const std::optional<Proposal> proposal =
          lane->search.next(is_due ? HUGE_VAL : (left - lane->seconds_to_time) / lane->slowness);
      if (!proposal) continue;
      lane->compiling += proposal->seconds_to_compile;
      const auto compile = [lane, choice = proposal->choice] {
        const Stopwatch watch;
        Result<Entrant> entrant = lane->heat.space.compile(choice);
        return std::pair(std::move(entrant), watch.seconds());
      };
      jobs_.push_back(
          {lane, *proposal, lane->started++ == 0, std::async(std::launch::async, compile)});
      return true;
    }
    return false;
  }

  Result<> judge(Job& job) {
    Lane& lane = *job.lane;
    auto [entrant, compile_seconds] = job.compiled.get();
    // Hits in the cache say little of the next compile, so this falls slowly.
    const double estimated = job.proposal.seconds_to_compile;
    lane.slowness = std::max(compile_seconds / estimated,
                             std::lerp(lane.slowness, compile_seconds / estimated, 0.2));
    const bool is_due = job.is_default || lane.heat.weight == 0;
    if (!is_due && watch_.seconds() + lane.seconds_to_time > deadline_) return {};

    const Stopwatch timing;
    const Result<double> seconds = entrant.and_then([&](const Entrant& each) -> Result<double> {
      if (each.spills && !job.is_default) return Failure(Error{Status::unsupported, "it spills"});
      return bench_.time(each.runner, hopeless * lane.best_seconds());
    });
    const int rank = bench_.site().grid.rank;
    if (!seconds) {
      if (seconds.error().status == Status::device_lost) return Failure(seconds.error());
      log(LogLevel::debug, "the tuner drops {}: {}", schedule_text(job.proposal.choice, rank),
          seconds.error().message);
      lane.search.record_failure(job.proposal);
      if (job.is_default) lane.failure = seconds.error();
      return {};
    }
    log(LogLevel::debug, "at {:.2f} s the tuner times {}: {:.4g} ms a step, {:.2f} s to compile",
        watch_.seconds(), schedule_text(entrant->choice, rank), 1e3 * *seconds, compile_seconds);
    lane.search.record(job.proposal, *seconds,
                       lane.heat.weight > 0 ? entrant->neighbours : Search::Neighbours());
    lane.seconds_to_time = timing.seconds();
    admit(lane, {std::move(*entrant), *seconds, lane.seconds_to_time}, job.is_default);
    return {};
  }

  static void admit(Lane& lane, Finalist finalist, bool is_default) {
    std::list<Finalist>& finalists = lane.finalists;
    finalists.insert(is_default ? finalists.begin() : finalists.end(), std::move(finalist));
    if (finalists.size() > 1 + challengers)
      finalists.erase(std::ranges::max_element(std::next(finalists.begin()), finalists.end(), {},
                                               &Finalist::seconds));
  }

  // The best of many noisy times was probably lucky, so finalists start afresh, in turns.
  Result<> hold_final() {
    for (int round = 0; round < most_rounds; ++round) {
      if (round > 0 && watch_.seconds() + seconds_of_a_round() > deadline_) break;
      for (Lane& lane : lanes_) {
        if (lane.failure || lane.finalists.size() < 2) continue;
        for (Finalist& finalist : lane.finalists) {
          KERNPORT_TRY(tick_());
          KERNPORT_LET(seconds, bench_.time(finalist.entrant.runner, HUGE_VAL));
          finalist.rounds.push_back(seconds);
        }
      }
    }
    return {};
  }

  static Result<Standing> standing_of(Lane& lane) {
    if (lane.failure) return Failure(*lane.failure);
    for (auto& [entrant, seconds, seconds_to_time, rounds] : lane.finalists) {
      std::ranges::sort(rounds);
      if (!rounds.empty()) seconds = rounds[(rounds.size() - 1) / 2];
    }
    const Finalist& usual = lane.finalists.front();
    const Finalist& best = *std::ranges::min_element(lane.finalists, {}, &Finalist::seconds);
    const Finalist& winner = best.seconds < clear_win * usual.seconds ? best : usual;
    return Standing{winner.entrant.choice, winner.seconds, usual.seconds};
  }

  Workbench& bench_;
  const Stopwatch& watch_;
  double deadline_;
  const Tick& tick_;
  std::list<Lane> lanes_;
  std::list<Job> jobs_;  // last, since it waits for threads that use the lanes
};

}  // namespace

Result<std::vector<Result<Standing>>> race(std::vector<Heat> heats, Workbench& bench,
                                           const Stopwatch& watch, double deadline,
                                           const Tick& tick) {
  return Race(std::move(heats), bench, watch, deadline, tick).run();
}

}  // namespace kernport::grid
