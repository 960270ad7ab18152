// kernport/simulation.h: making a simulation, and running it.
#include "grid/simulation/simulation.hpp"

#include <cstring>

#include "grid/site/shaping.hpp"
#include "grid/split/device.hpp"
#include "grid/split/place.hpp"
#include "support/abi.hpp"
#include "support/log.hpp"

using namespace kernport;

namespace {

Result<Device> choose_device(const kernport_program& program, kernport_device* named,
                             const grid::Team& team) {
  if (named == nullptr && !team.is_alone())
    return grid::open_device_in_turn(program.features, team.member_on_host());
  if (named == nullptr) return Device::open({.features = program.features});
  Device device = Device::share(named);
  KERNPORT_TRY(program.check_runs_on(device));
  return device;
}

// Of the whole grid.
Result<grid::Site> make_site(const kernport_program& program, std::span<const std::int64_t> shape,
                             const kernport_simulation_options& options, const grid::Team& team) {
  KERNPORT_LET(grid, grid::make_grid(program.ir, shape));
  KERNPORT_LET(device, choose_device(program, options.device, team));
  KERNPORT_LET(target, grid::make_target(device, options.schedule));
  if (options.module != nullptr) target.dialect.forgo_textures();
  if (options.fuse > codegen::max_fused_steps)
    return refuse("{} steps cannot be fused: the most is {}", options.fuse,
                  codegen::max_fused_steps);
  if (options.fuse != 0) target.request.fusion.steps = static_cast<int>(options.fuse);
  KERNPORT_LET(queue, device.queue());
  grid::Site site{device, queue, std::move(target), grid, Module::share(options.module), {}, team};
  KERNPORT_TRY(grid::check_grids(program.ir, site));
  return site;
}

kernport_status run(kernport_simulation* simulation, std::uint64_t steps, bool with_finish) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation);
    return simulation->run(steps, with_finish);
  });
}

}  // namespace

kernport_status kernport_simulation_create(kernport_program* program, const int64_t* shape,
                                           uint32_t rank,
                                           const kernport_simulation_options* options,
                                           kernport_simulation** out_simulation) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, out_simulation);
    if (rank > 0) KERNPORT_REQUIRE(shape);
    KERNPORT_LET(chosen, read_struct(options));
    KERNPORT_LET(team, grid::Team::join(chosen.team));
    Result<grid::Site> whole = make_site(*program, {shape, rank}, chosen, team);
    KERNPORT_TRY(team.agree(whole.map([](const grid::Site&) {})));
    grid::Site& site = *whole;
    KERNPORT_TRY(grid::check_same_task(program->ir, site, chosen));
    KERNPORT_TRY(team.agree(grid::take_share(program->ir, site, chosen)));
    *out_simulation =
        make_counted<kernport_simulation>(Ref<kernport_program>::share(program), std::move(site))
            .detach();
    return {};
  });
}

kernport_status kernport_load(const char* text, const int64_t* shape, uint32_t rank,
                              kernport_simulation** out_simulation) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(text);
    kernport_program* parsed = nullptr;
    KERNPORT_TRY(check(kernport_program_parse(text, std::strlen(text), nullptr, &parsed)));
    const auto program = Ref<kernport_program>::adopt(parsed);
    const std::string_view warnings = program->ir.warnings;
    if (!warnings.empty())
      log(LogLevel::warning, "{}", warnings.substr(0, warnings.find_last_not_of('\n') + 1));
    return check(kernport_simulation_create(parsed, shape, rank, nullptr, out_simulation));
  });
}

void kernport_simulation_retain(kernport_simulation* simulation) { retain(simulation); }
void kernport_simulation_release(kernport_simulation* simulation) { release(simulation); }

kernport_status kernport_simulation_describe(kernport_simulation* simulation,
                                             kernport_simulation_info* out_info) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, out_info);
    const grid::Site& site = simulation->site();
    kernport_simulation_info info{.rank = static_cast<std::uint32_t>(site.grid.rank),
                                  .iteration = simulation->scalars().iteration(),
                                  .program = &simulation->program(),
                                  .device = site.device.get(),
                                  .fused_steps = simulation->fused_steps().steps_fused(),
                                  .has_ended = simulation->has_ended() ? 1U : 0U,
                                  .member = static_cast<std::uint32_t>(site.team.member())};
    const codegen::Partition partition =
        site.share ? site.share->partition : codegen::Partition{.whole = site.grid.shape};
    const codegen::Box own = partition.box_of(site.team.member());
    for (int axis = 0; axis < site.grid.rank; ++axis) {
      info.shape[axis] = partition.whole[axis];
      info.parts[axis] = partition.parts[axis];
      info.own_first[axis] = own[axis].first;
      info.own_shape[axis] = own[axis].count();
    }
    return fill_struct(out_info, info);
  });
}

kernport_status kernport_simulation_use_queue(kernport_simulation* simulation,
                                              kernport_queue* queue) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, queue);
    return simulation->use_queue(Queue::share(queue));
  });
}

kernport_status kernport_simulation_run(kernport_simulation* simulation, uint64_t steps) {
  return run(simulation, steps, true);
}

kernport_status kernport_simulation_advance(kernport_simulation* simulation, uint64_t steps) {
  return run(simulation, steps, false);
}

kernport_status kernport_simulation_call(kernport_simulation* simulation, const char* kernel) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, kernel);
    KERNPORT_LET(
        at, grid::find_named("kernel", grid::written_kernels(simulation->program().ir), kernel));
    return simulation->call(at);
  });
}

kernport_status kernport_simulation_tune(kernport_simulation* simulation, double seconds) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation);
    return simulation->tune(seconds);
  });
}

kernport_status kernport_simulation_explain(kernport_simulation* simulation, uint64_t steps,
                                            char** out_text) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, out_text);
    KERNPORT_LET(text, simulation->explain(steps));
    *out_text = copy_for_caller(text);
    return {};
  });
}

kernport_status kernport_simulation_on_progress(kernport_simulation* simulation,
                                                kernport_progress_function* function,
                                                void* context) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation);
    simulation->on_progress(nullptr);
    if (function != nullptr)
      simulation->on_progress([=](std::uint64_t done, std::uint64_t total) {
        return function(context, done, total) == 0;
      });
    return {};
  });
}

kernport_status kernport_simulation_keep_steps_whole(kernport_simulation* simulation,
                                                     uint32_t whole) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation);
    simulation->keep_steps_whole(whole != 0);
    return {};
  });
}
