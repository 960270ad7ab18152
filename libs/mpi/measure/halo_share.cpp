// Measures on one device what splitting adds to a step.
//
// The program runs on one part's cells alone, and then as the middle member of a team whose other
// members are mirrors: each message that it sends comes back as the one that it expects. All but
// the network is then real: ghost cells, packing, the waits, and any trip through host memory.
#include <fmt/core.h>

#include <chrono>
#include <cstring>
#include <fstream>
#include <kernport/simulation.hpp>
#include <sstream>

using namespace kernport;

namespace {

struct Mirror {
  Result<> reflect(const kernport_message& sent, const kernport_message& received) {
    ++messages;
    bytes += sent.size;
    if (sent.on_device == 0) {
      std::memcpy(received.data, sent.data, sent.size);
      return {};
    }
    KERNPORT_LET(from, device.wrap_buffer(sent.data, sent.size));
    KERNPORT_LET(to, device.wrap_buffer(received.data, received.size));
    return queue.copy(to, 0, from, 0, sent.size);
  }

  Device device;
  Queue queue;
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
};

kernport_team team_of_mirrors(Mirror& mirror, std::uint32_t members) {
  kernport_team team{sizeof team, members / 2, members};
  team.context = &mirror;
  team.start = [](void* context, const kernport_message* sends, uint32_t send_count,
                  const kernport_message* receives, uint32_t receive_count) {
    if (send_count != receive_count) return kernport_status{KERNPORT_UNSUPPORTED};
    for (std::uint32_t at = 0; at < send_count; ++at) {
      if (sends[at].size != receives[at].size ||
          !static_cast<Mirror*>(context)->reflect(sends[at], receives[at]))
        return kernport_status{KERNPORT_UNSUPPORTED};
    }
    return kernport_status{KERNPORT_OK};
  };
  team.wait = [](void* context) {
    return kernport_queue_finish(static_cast<Mirror*>(context)->queue.get());
  };
  team.abandon = [](void*, kernport_status, const char*) {};
  team.failure = [](void*) { return "the run was refused, or needs other members than mirrors"; };
  return team;
}

// The least of a few runs, of which the first also compiles.
Result<double> seconds_for_a_step(const Simulation& simulation, std::uint64_t steps) {
  double least = 1e9;
  for (int round = 0; round < 4; ++round) {
    const auto begun = std::chrono::steady_clock::now();
    KERNPORT_TRY(simulation.advance(steps));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begun;
    least = std::min(least, taken.count() / static_cast<double>(steps));
  }
  return least;
}

struct Trial {
  Program program;
  Shape part;
  std::uint64_t steps = 0;
  SimulationOptions options;
};

// `device_backend` is that of the team.
Result<> measure_splits(const Trial& trial, double alone, const char* device_backend) {
  auto [program, shape, steps, options] = trial;
  KERNPORT_LET(queue, options.device.queue());
  options.parts = {1, 1, 1, 1};
  std::uint32_t members = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    shape[axis] *= options.parts[axis] = 3;
    Mirror mirror{options.device, queue};
    kernport_team team = team_of_mirrors(mirror, members *= 3);
    team.device_backend = device_backend;
    options.team = &team;
    KERNPORT_LET(member, Simulation::create(program, shape, options));
    KERNPORT_LET(split, seconds_for_a_step(member, steps));
    const auto each_step = [&](std::uint64_t count) {
      return static_cast<double>(count) / static_cast<double>(member.iteration());
    };
    fmt::print(
        "  split along {} of the axes, {} memory: {:.4g} ms a step, of which the halo is {:.1f}%; "
        "{:.3g} messages and {:.4g} MB sent a step\n",
        axis + 1, device_backend != nullptr ? "device" : "host", 1e3 * split,
        100 * (1 - alone / split), each_step(mirror.messages), each_step(mirror.bytes) / 1e6);
  }
  return {};
}

Result<> measure(const std::string& text, const Shape& part, std::uint64_t steps) {
  KERNPORT_LET(program, Program::parse(text));
  KERNPORT_LET(device, Device::open());
  const std::string backend(device.backend());
  for (const std::uint32_t fuse : {1, 0}) {
    const Trial trial{program, part, steps, {.device = device, .fuse = fuse}};
    KERNPORT_LET(alone, Simulation::create(program, part, trial.options).and_then([&](auto whole) {
      return seconds_for_a_step(whole, steps);
    }));
    fmt::print("{}, alone: {:.4g} ms a step\n", fuse == 1 ? "plain" : "fused", 1e3 * alone);
    KERNPORT_TRY(measure_splits(trial, alone, nullptr));
    if ((device.info().features & KERNPORT_FEATURE_ADDRESSES) != 0)
      KERNPORT_TRY(measure_splits(trial, alone, backend.c_str()));
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  std::ostringstream text;
  Shape numbers;
  for (int at = 2; at < argc; ++at) numbers.push_back(std::strtoll(argv[at], nullptr, 10));
  if (numbers.size() < 2 || numbers.front() < 1 || !(text << std::ifstream(argv[1]).rdbuf())) {
    fmt::print(stderr, "usage: kernport-halo-share FILE.kern STEPS EXTENT...\n");
    return 2;
  }
  const Result<> measured =
      measure(text.str(), Shape(numbers.begin() + 1, numbers.end()), numbers.front());
  if (!measured) fmt::print(stderr, "{}\n", measured.error().message);
  return measured ? 0 : 1;
}
