// Making, adding and reducing tensors. Work on single cells is generated, so every backend has it,
// for any strides.
#include "tensors.hpp"

#include <numeric>

namespace kernport::dnn {
namespace {

enum class Formula { assign, add, scale, magnitude };

constexpr const char* kernels_text = R"(
field y : {}[4]
field x : {}[4]
param alpha = 1
param beta = 0
kernel assign {{ y = alpha * f32(x) }}
kernel add {{ y = alpha * f32(x) + beta * f32(y) }}
kernel scale {{ y = alpha * f32(y) }}
kernel magnitude {{ y = abs(f32(x)) }}
)";

Result<Launcher> launcher_for(kernport_dnn& context, kernport_type x, kernport_type y) {
  const std::lock_guard lock(context.mutex);
  Launcher& launcher = context.launchers[{x, y}];
  if (launcher) return launcher;
  KERNPORT_LET(program, Program::parse(fmt::format(kernels_text, kernport_type_name(y),
                                                   kernport_type_name(x))));
  KERNPORT_LET(made, Launcher::create(program, context.device));
  return launcher = made;
}

// Views of y and x with four axes, in y's order in memory and with rows as long as they can be,
// which kernels run fastest on.
std::array<kernport_array, 2> align(const kernport_array& y, const kernport_array& x) {
  std::array<kernport_array, 2> views = {y, x};
  for (kernport_array& view : views) {
    view.rank = 4;
    std::fill_n(view.shape, 4, 1);
    std::fill_n(view.strides, 4, 1);
  }
  std::multimap<std::int64_t, std::uint32_t> from_the_fastest;
  for (std::uint32_t axis = 0; axis < y.rank; ++axis)
    if (y.shape[axis] > 1) from_the_fastest.emplace(std::abs(y.strides[axis]), axis);

  std::uint32_t to = 4;
  for (const auto& [size, axis] : from_the_fastest) {
    const std::array strides = {y.strides[axis], x.shape[axis] == 1 ? 0 : x.strides[axis]};
    const bool continues = to < 4 && strides[0] == views[0].strides[to] * views[0].shape[to] &&
                           strides[1] == views[1].strides[to] * views[1].shape[to];
    if (!continues) --to;
    for (std::size_t each = 0; each < views.size(); ++each) {
      if (!continues) views[each].strides[to] = strides[each];
      views[each].shape[to] *= y.shape[axis];
    }
  }
  return views;
}

Result<> launch(kernport_dnn& context, Formula kernel, const kernport_array& x,
                const kernport_array& y, double alpha = 1, double beta = 0) {
  if (extents_of(y).count() == 0) return {};
  KERNPORT_LET(launcher, launcher_for(context, x.type, y.type));
  const std::array views = align(y, x);
  const Queue& queue = context.queue;
  return launcher.enqueue(
      queue, static_cast<std::uint32_t>(kernel),
      {Array(queue, views[0]), kernel == Formula::scale ? Array() : Array(queue, views[1])},
      {alpha, beta});
}

// Whether each axis of `few` has one cell, or as many as that of `many`.
bool repeats_into(const Extents& few, const Extents& many) {
  for (std::size_t axis = 0; axis < 4; ++axis)
    if (few[axis] != 1 && few[axis] != many[axis]) return false;
  return few.rank == many.rank;
}

Result<> combine(kernport_dnn* context, double alpha, const kernport_array* given_x, double beta,
                 const kernport_array* given_y, bool may_repeat) {
  KERNPORT_TRY(libs::require(context, "context"));
  KERNPORT_LET(x, read_array("x", given_x));
  KERNPORT_LET(y, read_array("y", given_y));
  const Extents from = extents_of(x);
  const Extents to = extents_of(y);
  if (may_repeat ? !repeats_into(from, to) : from != to)
    return libs::refuse("'x' has the shape {}, which does not fit the {} of 'y'", from.text(),
                        to.text());
  return launch(*context, beta == 0 ? Formula::assign : Formula::add, x, y, alpha, beta);
}

}  // namespace

Result<> reduce(kernport_dnn& context, kernport_dnn_reduction reduction, const kernport_array* x,
                const kernport_array* y) {
  Work work(KERNPORT_DNN_REDUCE);
  work.set_kind("reduction", reduction, KERNPORT_DNN_REDUCTION_NORM_2);
  const Extents from = work.read({KERNPORT_DNN_ROLE_X, "x", x});
  const Extents to = work.write({KERNPORT_DNN_ROLE_Y, "y", y});
  if (!repeats_into(to, from))
    work.expect(false, "'y' has the shape {}, to which the {} of 'x' does not reduce", to.text(),
                from.text());
  if (from != to) return context.run(work);

  // The libraries refuse to reduce nothing.
  KERNPORT_TRY(work.finish());
  const Formula kernel =
      reduction >= KERNPORT_DNN_REDUCTION_NORM_1 ? Formula::magnitude : Formula::assign;
  return launch(context, kernel, *read_array("x", x), *read_array("y", y));
}

}  // namespace kernport::dnn

using namespace kernport;
using namespace kernport::dnn;

kernport_status kernport_dnn_zeros(kernport_dnn* context, kernport_type type, const int64_t* shape,
                                   uint32_t rank, kernport_dnn_layout layout,
                                   kernport_array* out_tensor) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(context, "context"));
    KERNPORT_TRY(libs::require(shape, "shape"));
    KERNPORT_TRY(libs::require(out_tensor, "out_tensor"));
    if (rank < 1 || rank > 4) return libs::refuse("a tensor has 1 to 4 axes, not {}", rank);
    if (layout > KERNPORT_DNN_NHWC) return libs::refuse("{} is not a layout", layout);

    Shape stored(shape, shape + rank);
    std::vector<std::uint32_t> axes(rank);
    std::iota(axes.begin(), axes.end(), 0);
    if (layout == KERNPORT_DNN_NHWC && rank > 2) {
      std::rotate(stored.begin() + 1, stored.begin() + 2, stored.end());
      std::rotate(axes.begin() + 1, axes.end() - 1, axes.end());
    }
    KERNPORT_LET(cells, Array::zeros(context->queue, type, stored));
    KERNPORT_TRY(check(kernport_array_transpose(cells.get(), axes.data(), rank, out_tensor)));
    kernport_buffer_retain(cells.buffer().get());
    return {};
  });
}

kernport_status kernport_dnn_add(kernport_dnn* context, double alpha, const kernport_array* x,
                                 double beta, const kernport_array* y) {
  return libs::guard([&] { return combine(context, alpha, x, beta, y, true); });
}

kernport_status kernport_dnn_transform(kernport_dnn* context, const kernport_array* x,
                                       const kernport_array* y) {
  return libs::guard([&] { return combine(context, 1, x, 0, y, false); });
}

kernport_status kernport_dnn_scale(kernport_dnn* context, double alpha, const kernport_array* y) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(context, "context"));
    KERNPORT_LET(cells, read_array("y", y));
    return launch(*context, Formula::scale, cells, cells, alpha);
  });
}

kernport_status kernport_dnn_reduce(kernport_dnn* context, kernport_dnn_reduction reduction,
                                    const kernport_array* x, const kernport_array* y) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(context, "context"));
    return reduce(*context, reduction, x, y);
  });
}
