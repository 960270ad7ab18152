// LSTM and GRU layers.
#include "context.hpp"

using namespace kernport;
using namespace kernport::dnn;

namespace {

// With its defaults, and harmless if it is refused.
kernport_dnn_recurrence read_recurrence(Work& work, const kernport_dnn_recurrence* recurrence) {
  constexpr std::uint32_t widest = 1 << 20;
  constexpr std::uint32_t deepest = 1 << 10;
  kernport_dnn_recurrence given = work.settings("recurrence", recurrence);
  const auto bound = [&](const char* name, std::uint32_t& value, std::uint32_t most) {
    work.expect(value >= 1 && value <= most, "'{}' is {}, but must be from 1 to {}", name, value,
                most);
    value = std::clamp(value, 1U, most);
    return value;
  };
  given.layers = std::max(given.layers, 1U);
  given.directions = std::max(given.directions, 1U);
  work.set_kind("cell", given.cell, KERNPORT_DNN_GRU);
  bound("inputs", given.inputs, widest);
  bound("hidden", given.hidden, widest);
  work.task.layers = bound("layers", given.layers, deepest);
  work.task.directions = bound("directions", given.directions, 2);
  return given;
}

std::int64_t count_weights(const kernport_dnn_recurrence& net) {
  const std::int64_t rows = std::int64_t{net.hidden} * (net.cell == KERNPORT_DNN_LSTM ? 4 : 3);
  const std::int64_t inputs =
      net.inputs + std::int64_t{net.layers - 1} * net.directions * net.hidden;
  return net.directions * rows * (inputs + std::int64_t{net.layers} * (net.hidden + 2));
}

// What both passes begin with.
struct Recurring {
  Recurring(Work& begun, const kernport_dnn_recurrence* recurrence, const std::int32_t* lengths,
            std::uint32_t length_count, const kernport_dnn_sequences* given)
      : work(begun),
        net(read_recurrence(work, recurrence)),
        values(work.settings("values", given)),
        x(work.read({KERNPORT_DNN_ROLE_X, "x", values.x, Form::plain})) {
    work.expect_rank("x", x, 3);
    work.expect(x[2] == net.inputs, "'x' has {} values in a step, but 'inputs' is {}", x[2],
                net.inputs);
    work.read({KERNPORT_DNN_ROLE_W, "weights", values.weights, Form::plain}, weights);
    read_state(KERNPORT_DNN_ROLE_FIRST_H, "first_h", values.first_h);
    read_state(KERNPORT_DNN_ROLE_FIRST_C, "first_c", values.first_c);
    expect_states_of_cell(values);
    read_lengths(lengths, length_count);
  }

  void read_state(kernport_dnn_role role, const char* name, const kernport_array* array) {
    work.read({role, name, array, Form::plain, true}, state);
  }
  void write_state(kernport_dnn_role role, const char* name, const kernport_array* array) {
    work.write({role, name, array, Form::plain, true}, state);
  }
  void expect_states_of_cell(const kernport_dnn_sequences& arrays) {
    work.expect(
        net.cell == KERNPORT_DNN_LSTM || (arrays.first_c == nullptr && arrays.last_c == nullptr),
        "a GRU has no 'first_c' or 'last_c'");
  }

  void read_lengths(const std::int32_t* lengths, std::uint32_t count) {
    work.expect(x[0] <= INT32_MAX, "'x' has more than {} steps", INT32_MAX);
    if (count == 0) return work.lengths.assign(x[1], static_cast<std::int32_t>(x[0]));
    work.expect(lengths != nullptr, "the argument 'lengths' is NULL");
    work.expect(count == x[1], "there are {} 'lengths', but 'x' has {} sequences", count, x[1]);
    if (lengths != nullptr && count == x[1]) work.lengths.assign(lengths, lengths + count);
    for (const std::int32_t length : work.lengths)
      work.expect(length >= 1 && length <= x[0], "'lengths' has {}, but each must be from 1 to {}",
                  length, x[0]);
  }

  Work& work;
  kernport_dnn_recurrence net;
  kernport_dnn_sequences values;
  Extents x;
  Extents y = extents({x[0], x[1], std::int64_t{net.directions} * net.hidden});
  Extents state = extents({std::int64_t{net.layers} * net.directions, x[1], net.hidden});
  Extents weights = extents({count_weights(net)});
};

}  // namespace

kernport_status kernport_dnn_weight_count(const kernport_dnn_recurrence* recurrence,
                                          int64_t* out_count) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(out_count, "out_count"));
    Work work(KERNPORT_DNN_RECUR);
    const kernport_dnn_recurrence net = read_recurrence(work, recurrence);
    KERNPORT_TRY(work.finish());
    *out_count = count_weights(net);
    return {};
  });
}

kernport_status kernport_dnn_recur(kernport_dnn* context, const kernport_dnn_recurrence* recurrence,
                                   const int32_t* lengths, uint32_t length_count,
                                   const kernport_dnn_sequences* values,
                                   kernport_buffer** out_memo) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(context, "context"));
    Work work(KERNPORT_DNN_RECUR);
    Recurring call(work, recurrence, lengths, length_count, values);
    work.write({KERNPORT_DNN_ROLE_Y, "y", call.values.y, Form::plain}, call.y);
    call.write_state(KERNPORT_DNN_ROLE_LAST_H, "last_h", call.values.last_h);
    call.write_state(KERNPORT_DNN_ROLE_LAST_C, "last_c", call.values.last_c);
    if (out_memo == nullptr) return context->run(work);

    work.task.roles |= bit_of(KERNPORT_DNN_ROLE_MEMO);  // whose size the algorithm tells
    KERNPORT_LET(choice, context->choose(work));
    KERNPORT_LET(memo, context->device.allocate(choice.algorithm.memo_bytes));
    work.add_memo(memo);
    KERNPORT_TRY(context->submit(work, choice));
    *out_memo = memo.detach();
    return {};
  });
}

kernport_status kernport_dnn_recur_backward(kernport_dnn* context,
                                            const kernport_dnn_recurrence* recurrence,
                                            const int32_t* lengths, uint32_t length_count,
                                            const kernport_dnn_sequences* values,
                                            kernport_buffer* memo,
                                            const kernport_dnn_sequences* gradients) {
  return libs::guard([&]() -> Result<> {
    KERNPORT_TRY(libs::require(context, "context"));
    KERNPORT_TRY(libs::require(memo, "memo"));
    Work work(KERNPORT_DNN_RECUR_BACKWARD);
    Recurring call(work, recurrence, lengths, length_count, values);
    work.read({KERNPORT_DNN_ROLE_Y, "y", call.values.y, Form::plain}, call.y);
    const kernport_dnn_sequences d = work.settings("gradients", gradients);
    call.expect_states_of_cell(d);
    work.read({KERNPORT_DNN_ROLE_DY, "gradients.y", d.y, Form::plain}, call.y);
    call.read_state(KERNPORT_DNN_ROLE_DLAST_H, "gradients.last_h", d.last_h);
    call.read_state(KERNPORT_DNN_ROLE_DLAST_C, "gradients.last_c", d.last_c);
    work.write({KERNPORT_DNN_ROLE_DX, "gradients.x", d.x, Form::plain}, call.x);
    work.write({KERNPORT_DNN_ROLE_DW, "gradients.weights", d.weights, Form::plain}, call.weights);
    call.write_state(KERNPORT_DNN_ROLE_DFIRST_H, "gradients.first_h", d.first_h);
    call.write_state(KERNPORT_DNN_ROLE_DFIRST_C, "gradients.first_c", d.first_c);

    work.add_memo(Buffer::share(memo));
    KERNPORT_LET(choice, context->choose(work));
    const std::uint64_t bytes = work.places[KERNPORT_DNN_ROLE_MEMO].bytes;
    if (bytes != choice.algorithm.memo_bytes)
      return libs::refuse("'memo' has {} bytes, and not the {} of a forward call like this one",
                          bytes, choice.algorithm.memo_bytes);
    return context->submit(work, choice);
  });
}
