// kernport/series.h
#include <kernport/series.h>

#include <cmath>
#include <future>
#include <map>
#include <optional>

#include "grid/files/collection.hpp"
#include "grid/files/leader.hpp"
#include "grid/files/snapshot.hpp"
#include "grid/simulation/simulation.hpp"
#include "platform/system.hpp"
#include "support/abi.hpp"
#include "support/counted.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

using namespace kernport;
using namespace kernport::files;

struct kernport_series : Counted<kernport_series> {
 public:
  ~kernport_series() {
    if (guard([this] { return wait(); }) != KERNPORT_OK)
      log(LogLevel::warning, "{}", reported().message);
  }

  Result<> open(kernport_simulation* simulation, std::span<const kernport_output> outputs,
                std::uint64_t last_step) {
    constexpr std::size_t fewest_digits = 6;
    simulation_ = Simulation::share(simulation);
    digits_ = std::max(std::to_string(last_step).size(), fewest_digits);
    for (const kernport_output& output : outputs) KERNPORT_TRY(include(output));
    KERNPORT_LET(jobs, plan_frame(last_step));
    return run_on_leader(*simulation, [&]() -> Result<> {
      for (const Track& track : tracks_)
        if (track.index) KERNPORT_TRY(try_path(track.index->path()));
      for (const Job& job : jobs) KERNPORT_TRY(try_path(job.path));
      return {};
    });
  }

  Result<> resume(std::uint64_t step) {
    if (step_) return refuse("a series that has frames cannot resume");
    for (Track& track : tracks_)
      if (track.index) track.index->recall(step);
    return {};
  }

  Result<> add(std::uint64_t step, double time) {
    if (step_ && step <= *step_)
      return refuse("a frame of step {} cannot follow one of step {}", step, *step_);
    if (!std::isfinite(time)) return refuse("a frame cannot have the time {}", time);
    KERNPORT_TRY(wait());
    KERNPORT_LET(jobs, plan_frame(step));
    // A thread that wrote while the steps went on would need the team at the same time as they.
    if (kernport_simulation& member = *simulation_.get(); !member.team().is_alone()) {
      step_ = step;
      return write_on_leader(member, jobs, [&](const auto& ready) { return write(ready, time); });
    }
    Result<std::vector<Job>> frozen = freeze(jobs);
    if (!frozen && frozen.error().status != Status::out_of_memory) return Failure(frozen.error());
    step_ = step;
    if (!frozen) return write(jobs, time);
    written_ = std::async(std::launch::async, [this, time, frame = std::move(*frozen)]() mutable {
      return write(std::exchange(frame, {}), time);
    });
    return {};
  }

  Result<> wait() { return written_.valid() ? written_.get() : Result<>(); }

 private:
  struct Track {
    std::string field;
    std::string stem;
    std::string extension;
    std::optional<Collection> index;
  };

  Result<> include(const kernport_output& output) {
    KERNPORT_REQUIRE(output.field, output.path);
    const std::string path = output.path;
    const std::size_t dot = std::min(path.rfind('.'), path.size());
    Track track{output.field, path.substr(0, dot), path.substr(dot)};
    if (lower_case(track.extension) == ".pvd") track.extension = ".vti";
    if (lower_case(track.extension) == ".vti") {
      const Collection& index = track.index.emplace(platform::path_from(track.stem + ".pvd"));
      for (const Track& other : tracks_)
        if (other.index && other.index->path() == index.path())
          return refuse("cannot write '{}.pvd' twice: give each output a file of its own",
                        track.stem);
    }
    tracks_.push_back(std::move(track));
    return {};
  }

  Result<std::vector<Job>> plan_frame(std::uint64_t step) const {
    std::vector<std::string> paths;
    paths.reserve(tracks_.size());  // so that none moves
    std::vector<kernport_output> outputs;
    for (const Track& track : tracks_) {
      paths.push_back(fmt::format("{}_{:0{}}{}", track.stem, step, digits_, track.extension));
      outputs.push_back({track.field.c_str(), paths.back().c_str()});
    }
    return plan(simulation_.get(), outputs.data(), detail::count(outputs));
  }

  // The same jobs on snapshots, one for each field however many files it goes to.
  Result<std::vector<Job>> freeze(std::vector<Job> jobs) {
    if (!queue_) {
      KERNPORT_LET(created, simulation_.device().queue());
      queue_ = std::move(created);
    }
    std::map<std::string, Field> snapshots;
    for (Job& job : jobs) {
      if (!snapshots.contains(job.field.name)) {
        KERNPORT_LET(snapshot, snapshot_of(job.field, queue_));
        snapshots.emplace(job.field.name, std::move(snapshot));
      }
      job.field = snapshots.at(job.field.name);
    }
    return jobs;
  }

  // An index names only frames that are whole.
  Result<> write(const std::vector<Job>& jobs, double time) {
    KERNPORT_TRY(save(jobs));
    for (std::size_t at = 0; at < jobs.size(); ++at)
      if (auto& index = tracks_[at].index) KERNPORT_TRY(index->add(jobs[at].path, time));
    return {};
  }

  Simulation simulation_;
  std::vector<Track> tracks_;
  std::size_t digits_ = 0;  // the same for all frames, so that their names sort
  std::optional<std::uint64_t> step_;
  Queue queue_;  // the writer's
  std::future<Result<>> written_;
};

kernport_status kernport_series_create(kernport_simulation* simulation,
                                       const kernport_output* outputs, uint32_t count,
                                       uint64_t last_step, kernport_series** out_series) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, out_series);
    if (count != 0) KERNPORT_REQUIRE(outputs);
    Ref<kernport_series> series = make_counted<kernport_series>();
    KERNPORT_TRY(series->open(simulation, {outputs, count}, last_step));
    *out_series = series.detach();
    return {};
  });
}

void kernport_series_retain(kernport_series* series) { retain(series); }
void kernport_series_release(kernport_series* series) { release(series); }

kernport_status kernport_series_resume(kernport_series* series, uint64_t step) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(series);
    return series->resume(step);
  });
}

kernport_status kernport_series_add(kernport_series* series, uint64_t step, double time) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(series);
    return series->add(step, time);
  });
}

kernport_status kernport_series_wait(kernport_series* series) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(series);
    return series->wait();
  });
}
