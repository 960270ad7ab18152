// Convolution and pooling, which slide a window over H and W.
#include "tensors.hpp"

using namespace kernport;
using namespace kernport::dnn;

namespace {

// Sums of a few of them fit the libraries' integers.
constexpr std::int64_t longest_step = 1 << 28;
// The libraries' time and memory grow with the padding, however few cells there are.
constexpr std::int64_t ample_padding = 256;

// The places of the task's window on x.
Extents slide(Work& work, const Extents& x, std::int64_t channels,
              std::array<std::int64_t, 2> window) {
  const kernport_dnn_task& task = work.task;
  Extents y = extents({x[0], channels, 1, 1});
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const bool modest = std::max<std::int64_t>({window[axis], task.stride[axis], task.padding[axis],
                                                task.dilation[axis]}) <= longest_step;
    work.expect(modest, "a window, stride, padding or dilation is at most {}", longest_step);
    if (!modest) break;
    const std::int64_t most_padding = std::max(x[axis + 2], ample_padding);
    work.expect(task.padding[axis] <= most_padding,
                "the 'padding' is {} along {}, but for this 'x' is at most {}", task.padding[axis],
                "HW"[axis], most_padding);
    const std::int64_t span = (window[axis] - 1) * std::max(task.dilation[axis], 1U) + 1;
    const std::int64_t room = x[axis + 2] + 2 * std::int64_t{task.padding[axis]};
    work.expect(span <= room,
                "the window spans {} cells along {}, where 'x' has {} with its padding", span,
                "HW"[axis], room);
    y.cells[axis + 2] = (room - span) / std::max(task.stride[axis], 1U) + 1;
  }
  return y;
}

// Takes x and w, and gives the shape of y.
Extents read_convolution(Work& work, const kernport_dnn_convolution* convolution,
                         const kernport_array* x, const kernport_array* w) {
  const kernport_dnn_convolution given = work.settings("convolution", convolution);
  kernport_dnn_task& task = work.task;
  task.groups = std::max(given.groups, 1U);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    task.stride[axis] = std::max(given.stride[axis], 1U);
    task.padding[axis] = given.padding[axis];
    task.dilation[axis] = std::max(given.dilation[axis], 1U);
  }
  const Extents images = work.read({KERNPORT_DNN_ROLE_X, "x", x});
  work.expect_rank("x", images, 4);
  const Extents filters = work.read({KERNPORT_DNN_ROLE_W, "w", w});
  work.expect_rank("w", filters, 4);
  work.expect(images[1] % task.groups == 0 && filters[0] % task.groups == 0,
              "'groups' is {}, which must divide the {} channels of 'x' and the {} filters of 'w'",
              task.groups, images[1], filters[0]);
  work.expect(filters[1] == images[1] / task.groups,
              "'w' is for {} channels, but 'x' has {} in a group", filters[1],
              images[1] / task.groups);
  return slide(work, images, filters[0], {filters[2], filters[3]});
}

// The part of the work that concerns these roles.
Work part_of(Work work, kernport_dnn_operation operation,
             std::initializer_list<kernport_dnn_role> roles) {
  const std::array places = std::exchange(work.places, {});
  work.task.operation = operation;
  work.task.roles = 0;
  for (const kernport_dnn_role role : roles) {
    work.places[role] = places[role];
    work.task.roles |= bit_of(role);
  }
  return work;
}

Result<> sum_for_bias(kernport_dnn& context, const kernport_array* dy,
                      const kernport_array* dbias) {
  KERNPORT_LET(sums, read_array("dbias", dbias));
  const std::array<std::int64_t, 4> shape = {1, sums.shape[0], 1, 1};
  KERNPORT_TRY(check(
      kernport_array_view(sums.buffer, sums.type, shape.data(), nullptr, 4, sums.offset, &sums)));
  return reduce(context, KERNPORT_DNN_REDUCTION_SUM, dy, &sums);
}

// Takes x, and gives its shape and that of y.
std::pair<Extents, Extents> read_pooling(Work& work, const kernport_dnn_pooling* pooling,
                                         const kernport_array* x) {
  const kernport_dnn_pooling given = work.settings("pooling", pooling);
  work.set_kind("pooling", given.kind, KERNPORT_DNN_POOLING_PADDED_AVERAGE);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    work.expect(given.window[axis] > given.padding[axis],
                "the pooling's 'window' is {} along {}, but must exceed its 'padding' of {}",
                given.window[axis], "HW"[axis], given.padding[axis]);
    work.task.window[axis] = given.window[axis];
    work.task.stride[axis] = given.stride[axis] != 0 ? given.stride[axis] : given.window[axis];
    work.task.padding[axis] = given.padding[axis];
  }
  const Extents images = work.read({KERNPORT_DNN_ROLE_X, "x", x});
  work.expect_rank("x", images, 4);
  return {images, slide(work, images, images[1], {given.window[0], given.window[1]})};
}

}  // namespace

kernport_status kernport_dnn_convolve(kernport_dnn* context,
                                      const kernport_dnn_convolution* convolution,
                                      const kernport_array* x, const kernport_array* w,
                                      const kernport_array* bias,
                                      const kernport_dnn_activation* activation,
                                      const kernport_array* y) {
  return perform(context, KERNPORT_DNN_CONVOLVE, [&](Work& work) {
    const Extents result = read_convolution(work, convolution, x, w);
    work.read({KERNPORT_DNN_ROLE_BIAS, "bias", bias, Form::plain, true}, extents({result[1]}));
    work.write({KERNPORT_DNN_ROLE_Y, "y", y}, result);
    work.task.activates = activation != nullptr;
    if (activation != nullptr) set_activation(work, activation);
  });
}

kernport_status kernport_dnn_convolve_backward(kernport_dnn* context,
                                               const kernport_dnn_convolution* convolution,
                                               const kernport_array* x, const kernport_array* w,
                                               const kernport_array* dy, const kernport_array* dx,
                                               const kernport_array* dw,
                                               const kernport_array* dbias) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(context, "context"));
    Work all(KERNPORT_DNN_CONVOLVE);
    const Extents result = read_convolution(all, convolution, x, w);
    const auto whole = [](const std::int64_t* cells) {
      return extents({cells[0], cells[1], cells[2], cells[3]});
    };
    all.read({KERNPORT_DNN_ROLE_DY, "dy", dy}, result);
    all.write({KERNPORT_DNN_ROLE_DX, "dx", dx, Form::tensor, true}, whole(all.task.x));
    all.write({KERNPORT_DNN_ROLE_DW, "dw", dw, Form::tensor, true}, whole(all.task.w));
    all.write({KERNPORT_DNN_ROLE_DBIAS, "dbias", dbias, Form::plain, true}, extents({result[1]}));
    KERNPORT_TRY(all.finish());

    if (dx != nullptr) {
      Work data = part_of(all, KERNPORT_DNN_CONVOLVE_BACKWARD_DATA,
                          {KERNPORT_DNN_ROLE_W, KERNPORT_DNN_ROLE_DY, KERNPORT_DNN_ROLE_DX});
      KERNPORT_TRY(context->run(data));
    }
    if (dw != nullptr) {
      Work weights = part_of(all, KERNPORT_DNN_CONVOLVE_BACKWARD_WEIGHTS,
                             {KERNPORT_DNN_ROLE_X, KERNPORT_DNN_ROLE_DY, KERNPORT_DNN_ROLE_DW});
      KERNPORT_TRY(context->run(weights));
    }
    return dbias != nullptr ? sum_for_bias(*context, dy, dbias) : Result<>();
  });
}

kernport_status kernport_dnn_pool(kernport_dnn* context, const kernport_dnn_pooling* pooling,
                                  const kernport_array* x, const kernport_array* y) {
  return perform(context, KERNPORT_DNN_POOL, [&](Work& work) {
    work.write({KERNPORT_DNN_ROLE_Y, "y", y}, read_pooling(work, pooling, x).second);
  });
}

kernport_status kernport_dnn_pool_backward(kernport_dnn* context,
                                           const kernport_dnn_pooling* pooling,
                                           const kernport_array* x, const kernport_array* y,
                                           const kernport_array* dy, const kernport_array* dx) {
  return perform(context, KERNPORT_DNN_POOL_BACKWARD, [&](Work& work) {
    const auto [images, result] = read_pooling(work, pooling, x);
    work.read({KERNPORT_DNN_ROLE_Y, "y", y}, result);
    work.read({KERNPORT_DNN_ROLE_DY, "dy", dy}, result);
    work.write({KERNPORT_DNN_ROLE_DX, "dx", dx}, images);
  });
}
