// kernport/simulation.h
#include "grid/simulation/simulation.hpp"

#include <cstring>
#include <optional>

#include "codegen/split/boxes.hpp"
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

Result<int> find_field(kernport_simulation& simulation, const char* name, kernport_type type) {
  const std::vector<codegen::Field>& fields = simulation.program().ir.fields;
  KERNPORT_LET(at, grid::find_named("field", fields, name));
  KERNPORT_TRY(grid::check_type(fields[at], type));
  return at;
}

// Some elements of a field, or with no `first` all of them.
struct Elements {
  const char* field;
  kernport_type type;
  std::optional<std::uint64_t> first;
  std::uint64_t count;

  std::int64_t start() const { return static_cast<std::int64_t>(first.value_or(0)); }
  std::size_t bytes() const { return count * kernport_type_size(type); }
};

struct FoundField {
  int field;
  grid::Grid grid;
};

// With `may_shape`, a whole field that awaits its shape takes it from their count.
Result<FoundField> find_elements(kernport_simulation* simulation, const Elements& elements,
                                 const void* data, bool may_shape) {
  const auto [field, type, first, count] = elements;
  KERNPORT_REQUIRE(simulation, field);
  KERNPORT_LET(at, find_field(*simulation, field, type));
  const codegen::Program& ir = simulation->program().ir;
  if (may_shape && !first && grid::awaits_shape(ir, simulation->site(), ir.fields[at])) {
    if (count > 0) KERNPORT_REQUIRE(data);
    KERNPORT_LET(shape, grid::shape_for_count(ir, simulation->site(), ir.fields[at], count));
    KERNPORT_TRY(simulation->reshape(at, shape));
  }
  KERNPORT_LET(grid, simulation->grid_of(at));
  const auto size = static_cast<std::uint64_t>(grid.cells() * grid::component_count(ir.fields[at]));
  if (!first && count != size)
    return refuse("field '{}' has {} elements, but the data has {}", field, size, count);
  if (first && (*first > size || count > size - *first))
    return refuse("field '{}' has {} elements, too few for {} from element {} on", field, size,
                  count, *first);
  if (count > 0) KERNPORT_REQUIRE(data);
  return FoundField{at, grid};
}

kernport_status write(kernport_simulation* simulation, const Elements& elements, const void* data) {
  return guard([&]() -> Result<> {
    KERNPORT_LET(found, find_elements(simulation, elements, data, true));
    return simulation->write(found.field, elements.start(),
                             {static_cast<const std::byte*>(data), elements.bytes()});
  });
}

kernport_status read(kernport_simulation* simulation, const Elements& elements, void* data) {
  return guard([&]() -> Result<> {
    KERNPORT_LET(found, find_elements(simulation, elements, data, false));
    return simulation->read(found.field, elements.start(),
                            {static_cast<std::byte*>(data), elements.bytes()});
  });
}

struct OwnCells {
  int field;
  codegen::Box box;
};

Result<OwnCells> find_own_cells(kernport_simulation* simulation, const Elements& elements,
                                const void* data) {
  const auto [field, type, first, count] = elements;
  KERNPORT_REQUIRE(simulation, field, data);
  KERNPORT_LET(at, find_field(*simulation, field, type));
  KERNPORT_LET(box, simulation->own_box(at, simulation->team().member()));
  const std::int64_t size =
      count_cells(box) * grid::component_count(simulation->program().ir.fields[at]);
  if (std::cmp_not_equal(count, size))
    return refuse("this member owns {} elements of field '{}', but the data has {}", size, field,
                  count);
  return OwnCells{at, box};
}

Result<kernport_scalar> find_scalar(kernport_simulation* simulation, const char* name) {
  KERNPORT_REQUIRE(simulation, name);
  const codegen::Program& ir = simulation->program().ir;
  if (const auto at = grid::position_of(ir.parameters, name)) return simulation->scalars().get(*at);
  const auto totals = grid::named_totals(ir);
  if (const auto at = grid::position_of(totals, name)) return simulation->total(*at);
  return grid::refuse_name(totals_where(ir, codegen::is_state).empty()
                               ? "parameter or reduction"
                               : "parameter, state or reduction",
                           name, ir.parameters, totals);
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

kernport_status kernport_simulation_field_shape(kernport_simulation* simulation, const char* field,
                                                int64_t* out_shape) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, field, out_shape);
    KERNPORT_LET(at, grid::find_named("field", simulation->program().ir.fields, field));
    KERNPORT_LET(grid, simulation->grid_of(at));
    std::ranges::copy(grid.declared_shape(), out_shape);
    return {};
  });
}

kernport_status kernport_simulation_reshape(kernport_simulation* simulation, const char* field,
                                            const int64_t* shape, uint32_t rank) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, field, shape);
    KERNPORT_LET(at, grid::find_named("field", simulation->program().ir.fields, field));
    return simulation->reshape(at, {shape, rank});
  });
}

kernport_status kernport_simulation_write(kernport_simulation* simulation, const char* field,
                                          kernport_type type, const void* data, uint64_t count) {
  return write(simulation, {field, type, std::nullopt, count}, data);
}

kernport_status kernport_simulation_read(kernport_simulation* simulation, const char* field,
                                         kernport_type type, void* out_data, uint64_t count) {
  return read(simulation, {field, type, std::nullopt, count}, out_data);
}

kernport_status kernport_simulation_write_part(kernport_simulation* simulation, const char* field,
                                               kernport_type type, uint64_t first, const void* data,
                                               uint64_t count) {
  return write(simulation, {field, type, first, count}, data);
}

kernport_status kernport_simulation_read_part(kernport_simulation* simulation, const char* field,
                                              kernport_type type, uint64_t first, void* out_data,
                                              uint64_t count) {
  return read(simulation, {field, type, first, count}, out_data);
}

kernport_status kernport_simulation_write_own(kernport_simulation* simulation, const char* field,
                                              kernport_type type, const void* data,
                                              uint64_t count) {
  return guard([&]() -> Result<> {
    const Elements elements{field, type, std::nullopt, count};
    KERNPORT_LET(own, find_own_cells(simulation, elements, data));
    return simulation->write_box(own.field, own.box,
                                 {static_cast<const std::byte*>(data), elements.bytes()});
  });
}

kernport_status kernport_simulation_read_own(kernport_simulation* simulation, const char* field,
                                             kernport_type type, void* out_data, uint64_t count) {
  return guard([&]() -> Result<> {
    const Elements elements{field, type, std::nullopt, count};
    KERNPORT_LET(own, find_own_cells(simulation, elements, out_data));
    return simulation->read_box(own.field, own.box,
                                {static_cast<std::byte*>(out_data), elements.bytes()});
  });
}

kernport_status kernport_simulation_bind(kernport_simulation* simulation, const char* field,
                                         kernport_type type, void* data, uint64_t count) {
  return guard([&]() -> Result<> {
    const Elements elements{field, type, std::nullopt, count};
    KERNPORT_LET(found, find_elements(simulation, elements, data, true));
    const grid::Site& site = simulation->site();
    KERNPORT_LET(buffer,
                 site.device.borrow(std::span(static_cast<std::byte*>(data), elements.bytes())));
    return simulation->bind(
        found.field,
        grid::dense_view(found.grid, simulation->program().ir.fields[found.field], buffer));
  });
}

kernport_status kernport_simulation_bind_array(kernport_simulation* simulation, const char* field,
                                               const kernport_array* array) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, field, array);
    KERNPORT_LET(view, read_struct(array));
    KERNPORT_REQUIRE(view.buffer);
    KERNPORT_LET(at, find_field(*simulation, field, view.type));
    return simulation->bind(at, view);
  });
}

kernport_status kernport_simulation_use_queue(kernport_simulation* simulation,
                                              kernport_queue* queue) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, queue);
    return simulation->use_queue(Queue::share(queue));
  });
}

kernport_status kernport_simulation_set(kernport_simulation* simulation, const char* parameter,
                                        double value) {
  const kernport_scalar scalar{KERNPORT_F64, {value}};
  return kernport_simulation_set_scalar(simulation, parameter, &scalar);
}

kernport_status kernport_simulation_set_scalar(kernport_simulation* simulation,
                                               const char* parameter,
                                               const kernport_scalar* value) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(simulation, parameter, value);
    const codegen::Program& ir = simulation->program().ir;
    if (const auto at = grid::position_of(ir.parameters, parameter))
      return simulation->set(*at, *value);
    const auto states = totals_where(ir, codegen::is_state);
    if (grid::position_of(states, parameter))
      return simulation->set_state(*grid::position_of(ir.totals, parameter), *value);
    return grid::refuse_name(states.empty() ? "parameter" : "parameter or state", parameter,
                             ir.parameters, states);
  });
}

kernport_status kernport_simulation_get(kernport_simulation* simulation, const char* name,
                                        double* out_value) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(out_value);
    KERNPORT_LET(scalar, find_scalar(simulation, name));
    *out_value = grid::to_double(scalar);
    return {};
  });
}

kernport_status kernport_simulation_get_scalar(kernport_simulation* simulation, const char* name,
                                               kernport_scalar* out_value) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(out_value);
    KERNPORT_LET(scalar, find_scalar(simulation, name));
    *out_value = scalar;
    return {};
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
