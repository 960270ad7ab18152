#include "grid/arrays/launcher.hpp"

#include <algorithm>

#include "grid/arrays/view.hpp"
#include "grid/site/shaping.hpp"
#include "runtime/work/private_api.hpp"
#include "support/abi.hpp"
#include "support/fail.hpp"

namespace kernport::grid {
namespace {

constexpr std::size_t most_known_calls = 256;
// No vector is wider, so addresses that agree below this are aligned alike.
constexpr std::uintptr_t widest_vector_bytes = 128;

struct QueueLoan {
  QueueLoan(Queue& borrower, const Queue& lent) : holder(borrower) { holder = lent; }
  QueueLoan(const QueueLoan&) = delete;
  QueueLoan& operator=(const QueueLoan&) = delete;
  ~QueueLoan() { holder = {}; }

  Queue& holder;
};

// How far `b` lies from `a`, if they may share memory.
std::optional<std::int64_t> distance_between(const kernport_buffer& a, const kernport_buffer& b) {
  if (&a == &b) return 0;
  const runtime::Addresses first = runtime::addresses_of(a), second = runtime::addresses_of(b);
  if (first.start == 0 || second.start == 0 || first.start >= second.start + second.size ||
      second.start >= first.start + first.size)
    return std::nullopt;
  return static_cast<std::int64_t>(second.start - first.start);
}

}  // namespace

Launcher::Launcher(const codegen::Program& program, Site site)
    : program_(program),
      site_(std::move(site)),
      executor_(program, site_),
      scalars_(program),
      known_totals_(program),
      views_(program.fields.size()) {}

Result<> Launcher::enqueue(const Queue& queue, const kernport_kernel_call& call) {
  const std::lock_guard lock(mutex_);
  const auto kernel = static_cast<int>(call.kernel);
  KERNPORT_TRY(take_arguments(call));
  make_key(kernel);
  auto known = known_.find(key_);
  if (known == known_.end()) {
    KERNPORT_LET(launches, bind(queue, kernel));
    if (known_.size() == most_known_calls) known_.clear();
    known = known_.emplace(key_, std::move(launches)).first;
  }
  Result<> enqueued;
  for (Launch& launch : known->second) {
    launch.take_buffers(views_);
    if (enqueued) enqueued = launch.enqueue(queue, scalars_);
  }
  // A texture is a copy of one array, which it keeps alive.
  if (std::ranges::any_of(known->second, &Launch::has_textures)) known_.erase(known);
  KERNPORT_TRY(std::move(enqueued));
  known_totals_.note_run(kernel);
  return {};
}

Result<kernport_scalar> Launcher::total(const Queue& queue, int which) {
  const std::lock_guard lock(mutex_);
  KERNPORT_TRY(known_totals_.check(which));
  const QueueLoan loan(site_.queue, queue);
  KERNPORT_LET(bits, executor_.totals().read(which));
  return scalar_from_bits(program_.totals[which].type, bits);
}

Result<> Launcher::take_arguments(const kernport_kernel_call& call) {
  if (call.array_count > views_.size())
    return refuse("the call has {} arrays, but the program has {} fields", call.array_count,
                  views_.size());
  if (call.parameter_count > program_.parameters.size())
    return refuse("the call has {} parameters, but the program has {}", call.parameter_count,
                  program_.parameters.size());
  for (std::size_t field = 0; field < views_.size(); ++field) {
    views_[field].buffer = nullptr;
    if (field >= call.array_count || call.arrays[field] == nullptr) continue;
    KERNPORT_LET(view, read_struct(call.arrays[field]));
    KERNPORT_REQUIRE(view.buffer);
    if (view.rank > arrays::max_axes) return arrays::checked(&view).map([](const auto&) {});
    views_[field] = view;
  }
  for (int at = 0; at < std::ssize(program_.parameters); ++at) {
    if (std::cmp_less(at, call.parameter_count) && call.parameters[at].type != 0)
      KERNPORT_TRY(scalars_.set(at, call.parameters[at]));
    else
      scalars_.set_bits(at, program_.parameters[at].bits);
  }
  scalars_.set_iteration(call.iteration);
  return {};
}

void Launcher::make_key(int kernel) {
  key_.assign(1, kernel);
  for (std::size_t field = 0; field < views_.size(); ++field) {
    const kernport_array& view = views_[field];
    key_.push_back(view.buffer == nullptr ? -1 : std::int64_t{view.rank});
    if (view.buffer == nullptr) continue;
    const runtime::Addresses place = runtime::addresses_of(*view.buffer);
    key_.insert(key_.end(), {view.type, view.offset, static_cast<std::int64_t>(place.size),
                             static_cast<std::int64_t>(place.start % widest_vector_bytes)});
    for (std::uint32_t axis = 0; axis < view.rank; ++axis)
      key_.insert(key_.end(), {view.shape[axis], view.strides[axis], view.ghosts[axis]});
    for (const kernport_array& earlier : std::span(views_).first(field))
      if (earlier.buffer != nullptr)
        key_.push_back(distance_between(*earlier.buffer, *view.buffer).value_or(INT64_MIN));
  }
}

// False if there is nothing to do.
Result<bool> Launcher::take_shapes(int kernel) {
  const auto shape_in = [&](std::size_t field) {
    const auto rank = static_cast<std::uint32_t>(program_.grids[program_.fields[field].grid].rank);
    return arrays::shape_of(views_[field]).first(std::min(views_[field].rank, rank));
  };
  std::size_t first = 0;
  while (first < views_.size() &&
         (views_[first].buffer == nullptr || program_.fields[first].grid != codegen::main_grid))
    ++first;
  if (first == views_.size())
    return refuse("kernel '{}' needs an array for a field such as '{}', which gives it its shape",
                  program_.kernels[kernel].name,
                  std::ranges::find(program_.fields, codegen::main_grid, &Field::grid)->name);

  const arrays::Numbers shape = shape_in(first);
  if (std::ssize(shape) == program_.rank && std::ranges::count(shape, 0) > 0 &&
      program_.kernels[kernel].reductions.empty() &&
      program_.kernels[kernel].grid == codegen::main_grid)
    return false;
  KERNPORT_LET(grid, make_grid(program_, shape));
  site_.grid = grid;
  site_.given.clear();
  for (std::size_t field = 0; field < views_.size(); ++field)
    if (views_[field].buffer != nullptr && awaits_shape(program_, site_, program_.fields[field]))
      KERNPORT_TRY(give_shape(program_, site_, program_.fields[field], shape_in(field)));
  return true;
}

Result<std::vector<Launch>> Launcher::bind(const Queue& queue, int kernel) {
  const std::string& name = program_.kernels[kernel].name;
  KERNPORT_TRY(known_totals_.check_reads_of(kernel));
  for (const codegen::FieldUse& use : executor_.footprint(kernel).fields) {
    const Field& field = program_.fields[use.field];
    if (views_[use.field].buffer == nullptr)
      return refuse("kernel '{}' needs an array for '{}'", name, field.name);
    KERNPORT_TRY(arrays::checked(&views_[use.field]));
    KERNPORT_TRY(check_type(field, views_[use.field].type));
  }
  KERNPORT_LET(has_cells, take_shapes(kernel));
  if (!has_cells) return std::vector<Launch>();

  std::vector<Array> held(views_.size());
  std::vector<const Array*> by_field(views_.size());
  for (const codegen::FieldUse& use : executor_.footprint(kernel).fields) {
    const Field& field = program_.fields[use.field];
    KERNPORT_LET(grid, grid_of(program_, site_, field.grid));
    KERNPORT_LET(array, adopt_array(grid, field, views_[use.field]));
    by_field[use.field] = &(held[use.field] = std::move(array));
  }
  const QueueLoan loan(site_.queue, queue);
  KERNPORT_LET(launches, executor_.bind(kernel, by_field));
  KERNPORT_TRY(executor_.compile());
  return std::move(launches);
}

}  // namespace kernport::grid
