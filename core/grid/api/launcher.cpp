// kernport/launcher.h
#include "grid/arrays/launcher.hpp"

#include "grid/kernels/scalars.hpp"
#include "grid/program.hpp"
#include "support/abi.hpp"

using namespace kernport;

struct kernport_launcher : Counted<kernport_launcher> {
  kernport_launcher(Ref<kernport_program> its_program, grid::Site site)
      : program(std::move(its_program)), launcher(program->ir, std::move(site)) {}

  [[nodiscard]] Result<> check_queue(kernport_queue* queue) const {
    if (launcher.device().get() == kernport_queue_device(queue)) return {};
    return refuse("the queue is on another device than the launcher");
  }

  const Ref<kernport_program> program;
  grid::Launcher launcher;
};

kernport_status kernport_launcher_create(kernport_program* program, kernport_device* device,
                                         const kernport_launcher_options* options,
                                         kernport_launcher** out_launcher) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(program, device, out_launcher);
    KERNPORT_LET(chosen, read_struct(options));
    grid::Site site{.device = Device::share(device), .prebuilt = Module::share(chosen.module)};
    KERNPORT_TRY(program->check_runs_on(site.device));
    KERNPORT_LET(target, grid::make_target(site.device, chosen.schedule));
    if (site.prebuilt) target.dialect.forgo_textures();
    site.target = std::move(target);
    *out_launcher =
        make_counted<kernport_launcher>(Ref<kernport_program>::share(program), std::move(site))
            .detach();
    return {};
  });
}

void kernport_launcher_retain(kernport_launcher* launcher) { retain(launcher); }
void kernport_launcher_release(kernport_launcher* launcher) { release(launcher); }

kernport_status kernport_launcher_enqueue(kernport_launcher* launcher, kernport_queue* queue,
                                          const kernport_kernel_call* call) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(launcher, queue, call);
    KERNPORT_TRY(launcher->check_queue(queue));
    KERNPORT_LET(whole, read_struct(call));
    if (whole.array_count > 0) KERNPORT_REQUIRE(call->arrays);
    if (whole.parameter_count > 0) KERNPORT_REQUIRE(call->parameters);
    KERNPORT_TRY(
        grid::element_of("kernel", grid::written_kernels(launcher->program->ir), whole.kernel));
    return launcher->launcher.enqueue(Queue::share(queue), whole);
  });
}

kernport_status kernport_launcher_get(kernport_launcher* launcher, kernport_queue* queue,
                                      const char* name, double* out_value) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(out_value);
    kernport_scalar scalar{};
    KERNPORT_TRY(check(kernport_launcher_get_scalar(launcher, queue, name, &scalar)));
    *out_value = grid::to_double(scalar);
    return {};
  });
}

kernport_status kernport_launcher_get_scalar(kernport_launcher* launcher, kernport_queue* queue,
                                             const char* name, kernport_scalar* out_value) {
  return guard([&]() -> Result<> {
    KERNPORT_REQUIRE(launcher, queue, name, out_value);
    KERNPORT_TRY(launcher->check_queue(queue));
    KERNPORT_LET(at, grid::find_named("reduction or state",
                                      grid::named_totals(launcher->program->ir), name));
    KERNPORT_LET(value, launcher->launcher.total(Queue::share(queue), at));
    *out_value = value;
    return {};
  });
}
