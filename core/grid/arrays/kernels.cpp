#include "grid/arrays/kernels.hpp"

#include <map>
#include <mutex>

#include "codegen/language/parse.hpp"
#include "grid/arrays/launcher.hpp"
#include "grid/storage/overlap.hpp"
#include "runtime/work/private_api.hpp"
#include "support/fail.hpp"

namespace kernport::arrays {
namespace {

struct Runner {
  Runner(codegen::Program parsed, grid::Site site)
      : program(std::move(parsed)), launcher(program, std::move(site)) {}

  Result<> enqueue(const Queue& queue, const Errand& errand) {
    std::vector<const View*> views;
    views.reserve(errand.fields.size());
    for (const View& view : errand.fields) views.push_back(&view);
    const kernport_scalar parameter = {KERNPORT_U64, {.natural = errand.parameter}};
    return launcher.enqueue(queue, {.arrays = views.data(),
                                    .parameters = &parameter,
                                    .array_count = detail::count(views),
                                    .parameter_count = detail::count(program.parameters),
                                    .iteration = errand.iteration});
  }

  const codegen::Program program;
  grid::Launcher launcher;
};

struct Runners {
  std::mutex mutex;
  std::map<std::string, Runner> by_text;
};

Result<> enqueue_directly(const Queue& queue, const Errand& errand) {
  Runners& runners = runtime::attachment_of<Runners>(*queue.get());
  const std::lock_guard lock(runners.mutex);
  if (!runners.by_text.contains(errand.text)) {
    const Device device = device_of(errand.fields.front());
    KERNPORT_LET(program, codegen::parse(errand.text, "arrays"));
    KERNPORT_LET(target, grid::make_target(device, nullptr));
    runners.by_text.try_emplace(errand.text, std::move(program),
                                grid::Site{.device = device, .target = std::move(target)});
  }
  return runners.by_text.at(errand.text).enqueue(queue, errand);
}

// As the overlap tests see a view: the last of five axes counts as components.
grid::Grid grid_of(const View& view) {
  grid::Grid grid{.rank = static_cast<int>(std::min<std::uint32_t>(view.rank, KERNPORT_MAX_RANK))};
  std::copy_n(view.shape, grid.rank, grid.shape.begin());
  return grid;
}

grid::Array cells_of(const View& view) {
  grid::Array array{.buffer = Buffer::share(view.buffer),
                    .layout = {.offset = view.offset},
                    .cell_size = static_cast<int>(cell_bytes(view))};
  for (std::uint32_t axis = 0; axis < view.rank; ++axis) {
    const std::int64_t stride = view.shape[axis] > 1 ? view.strides[axis] : 0;
    (axis < KERNPORT_MAX_RANK ? array.layout.strides[axis] : array.layout.component_stride) =
        stride;
  }
  if (view.rank == max_axes) array.components = static_cast<int>(view.shape[max_axes - 1]);
  return array;
}

}  // namespace

// Pinned memory that kernels cannot reach passes through the device's own.
Result<> enqueue(const Queue& queue, Errand errand) {
  const View target = errand.fields.front();
  std::vector<Buffer> stages;
  for (View& view : errand.fields) {
    if (runtime::kernels_reach(*view.buffer)) continue;
    const auto [first, count] = stretch_of(view);
    const std::int64_t size = cell_bytes(view);
    KERNPORT_LET(stage, device_of(view).allocate(count * size));
    const bool is_overwritten = &view == errand.fields.data() && count == count_cells(view);
    if (!is_overwritten)
      KERNPORT_TRY(queue.copy(stage, 0, Buffer::share(view.buffer), first * size, stage.size()));
    view.buffer = stages.emplace_back(std::move(stage)).get();
    view.offset -= first;
  }
  KERNPORT_TRY(enqueue_directly(queue, errand));
  if (errand.fields.front().buffer == target.buffer) return {};
  return queue.copy(Buffer::share(target.buffer), stretch_of(target).first * cell_bytes(target),
                    stages.front(), 0, stages.front().size());
}

bool may_overlap(const View& a, const View& b) {
  return grid::may_overlap(grid_of(a), cells_of(a), cells_of(b));
}

Result<> check_writable(const View& view) {
  if (count_cells(view) == 0 || !grid::may_overlap_itself(grid_of(view), cells_of(view))) return {};
  return refuse("the array cannot be written, since its cells overlap each other");
}

}  // namespace kernport::arrays
