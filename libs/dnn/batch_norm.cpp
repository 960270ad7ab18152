// Batch normalisation.
#include <cfloat>

#include "context.hpp"

using namespace kernport::dnn;

namespace {

// What the three calls begin with.
struct Normalising {
  Normalising(Work& begun, const kernport_dnn_batch_norm* norm, const kernport_array* x)
      : work(begun),
        given(work.settings("norm", norm)),
        shape(work.read({KERNPORT_DNN_ROLE_X, "x", x})) {
    work.expect(shape.rank > 1, "'x' has one axis, but its channels must be the second");
    work.expect(given.epsilon == 0 || (given.epsilon >= FLT_MIN && given.epsilon <= FLT_MAX),
                "'epsilon' is {}, but must be a positive f32", given.epsilon);
    work.task.epsilon = given.epsilon != 0 ? given.epsilon : 1e-5;
    read(KERNPORT_DNN_ROLE_W, "scale", given.scale);
  }

  void read(kernport_dnn_role role, const char* name, const kernport_array* array) {
    work.read({role, name, array, Form::statistic}, extents({shape[1]}));
  }
  void write(kernport_dnn_role role, const char* name, const kernport_array* array) {
    work.write({role, name, array, Form::statistic}, extents({shape[1]}));
  }
  void expect_a_batch() {
    work.expect(shape.count() > shape[1], "to train, 'x' needs more than one cell in a channel");
  }

  Work& work;
  kernport_dnn_batch_norm given;
  Extents shape;
};

}  // namespace

kernport_status kernport_dnn_batch_norm_infer(kernport_dnn* context,
                                              const kernport_dnn_batch_norm* norm,
                                              const kernport_array* x, const kernport_array* y) {
  return perform(context, KERNPORT_DNN_BATCH_NORM_INFER, [&](Work& work) {
    Normalising call(work, norm, x);
    call.read(KERNPORT_DNN_ROLE_BIAS, "bias", call.given.bias);
    call.read(KERNPORT_DNN_ROLE_RUNNING_MEAN, "running_mean", call.given.running_mean);
    call.read(KERNPORT_DNN_ROLE_RUNNING_VARIANCE, "running_variance", call.given.running_variance);
    work.write({KERNPORT_DNN_ROLE_Y, "y", y}, call.shape);
  });
}

kernport_status kernport_dnn_batch_norm_train(kernport_dnn* context,
                                              const kernport_dnn_batch_norm* norm,
                                              const kernport_array* x, const kernport_array* y) {
  return perform(context, KERNPORT_DNN_BATCH_NORM_TRAIN, [&](Work& work) {
    Normalising call(work, norm, x);
    const kernport_dnn_batch_norm& given = call.given;
    call.expect_a_batch();
    call.read(KERNPORT_DNN_ROLE_BIAS, "bias", given.bias);
    call.write(KERNPORT_DNN_ROLE_MEAN, "mean", given.mean);
    call.write(KERNPORT_DNN_ROLE_INVERSE_DEVIATION, "inverse_deviation", given.inverse_deviation);
    work.write({KERNPORT_DNN_ROLE_Y, "y", y}, call.shape);
    if (given.running_mean == nullptr && given.running_variance == nullptr) return;
    call.write(KERNPORT_DNN_ROLE_RUNNING_MEAN, "running_mean", given.running_mean);
    call.write(KERNPORT_DNN_ROLE_RUNNING_VARIANCE, "running_variance", given.running_variance);
    work.expect(given.momentum >= 0 && given.momentum <= 1,
                "'momentum' is {}, but must be from 0 to 1", given.momentum);
    work.task.momentum = given.momentum != 0 ? given.momentum : 0.1;
  });
}

kernport_status kernport_dnn_batch_norm_backward(kernport_dnn* context,
                                                 const kernport_dnn_batch_norm* norm,
                                                 const kernport_array* x, const kernport_array* dy,
                                                 const kernport_array* dx,
                                                 const kernport_array* dscale,
                                                 const kernport_array* dbias) {
  return perform(context, KERNPORT_DNN_BATCH_NORM_BACKWARD, [&](Work& work) {
    Normalising call(work, norm, x);
    call.expect_a_batch();
    call.read(KERNPORT_DNN_ROLE_MEAN, "mean", call.given.mean);
    call.read(KERNPORT_DNN_ROLE_INVERSE_DEVIATION, "inverse_deviation",
              call.given.inverse_deviation);
    work.read({KERNPORT_DNN_ROLE_DY, "dy", dy}, call.shape);
    work.write({KERNPORT_DNN_ROLE_DX, "dx", dx}, call.shape);
    call.write(KERNPORT_DNN_ROLE_DW, "dscale", dscale);
    call.write(KERNPORT_DNN_ROLE_DBIAS, "dbias", dbias);
  });
}
