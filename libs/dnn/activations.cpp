// Activations and softmax.
#include <cfloat>
#include <cmath>

#include "context.hpp"

using namespace kernport::dnn;

namespace {

double rounded_to(kernport_type type, double value) {
  const int bits = type == KERNPORT_F16 ? 11 : 24;
  int exponent = 0;
  const double mantissa = std::nearbyint(std::ldexp(std::frexp(value, &exponent), bits));
  return std::ldexp(mantissa, exponent - bits);
}

}  // namespace

void kernport::dnn::set_activation(Work& work, const kernport_dnn_activation* activation) {
  const kernport_dnn_activation given = work.settings("activation", activation);
  work.set_kind("activation", given.kind, KERNPORT_DNN_CLIPPED_RELU);
  if (given.kind < KERNPORT_DNN_ELU) return;
  work.expect(given.coefficient >= 0 && given.coefficient <= FLT_MAX,
              "the activation's 'coefficient' is {}, but must be a positive f32",
              given.coefficient);
  const double usual = given.kind == KERNPORT_DNN_ELU ? 1 : 6;
  work.task.coefficient = given.coefficient != 0 ? given.coefficient : usual;
}

kernport_status kernport_dnn_activate(kernport_dnn* context,
                                      const kernport_dnn_activation* activation,
                                      const kernport_array* x, const kernport_array* y) {
  return perform(context, KERNPORT_DNN_ACTIVATE, [&](Work& work) {
    set_activation(work, activation);
    const Extents shape = work.read({KERNPORT_DNN_ROLE_X, "x", x});
    work.write({KERNPORT_DNN_ROLE_Y, "y", y}, shape, KERNPORT_DNN_ROLE_X);
  });
}

kernport_status kernport_dnn_activate_backward(kernport_dnn* context,
                                               const kernport_dnn_activation* activation,
                                               const kernport_array* y, const kernport_array* dy,
                                               const kernport_array* dx) {
  return perform(context, KERNPORT_DNN_ACTIVATE_BACKWARD, [&](Work& work) {
    set_activation(work, activation);
    const Extents shape = work.read({KERNPORT_DNN_ROLE_Y, "y", y});
    work.read({KERNPORT_DNN_ROLE_DY, "dy", dy}, shape);
    work.write({KERNPORT_DNN_ROLE_DX, "dx", dx}, shape, KERNPORT_DNN_ROLE_DY);
    // A cell that was clipped holds the ceiling in y's type.
    if (work.task.kind == KERNPORT_DNN_CLIPPED_RELU)
      work.task.coefficient = rounded_to(work.task.type, work.task.coefficient);
  });
}

kernport_status kernport_dnn_softmax(kernport_dnn* context, kernport_dnn_softmax_kind kind,
                                     const kernport_array* x, const kernport_array* y) {
  return perform(context, KERNPORT_DNN_SOFTMAX, [&](Work& work) {
    work.set_kind("softmax", kind, KERNPORT_DNN_LOG_PROBABILITIES);
    const Extents shape = work.read({KERNPORT_DNN_ROLE_X, "x", x});
    work.expect(shape.rank > 1, "'x' has one axis, but a softmax goes along the second");
    work.write({KERNPORT_DNN_ROLE_Y, "y", y}, shape);
  });
}

kernport_status kernport_dnn_softmax_backward(kernport_dnn* context, kernport_dnn_softmax_kind kind,
                                              const kernport_array* y, const kernport_array* dy,
                                              const kernport_array* dx) {
  return perform(context, KERNPORT_DNN_SOFTMAX_BACKWARD, [&](Work& work) {
    work.set_kind("softmax", kind, KERNPORT_DNN_LOG_PROBABILITIES);
    const Extents shape = work.read({KERNPORT_DNN_ROLE_Y, "y", y});
    work.expect(shape.rank > 1, "'y' has one axis, but a softmax goes along the second");
    work.read({KERNPORT_DNN_ROLE_DY, "dy", dy}, shape);
    work.write({KERNPORT_DNN_ROLE_DX, "dx", dx}, shape);
  });
}
