// The spatial transformer.
#include "context.hpp"

using namespace kernport::dnn;

namespace {

void expect_grid(Work& work, const char* name, const Extents& grid) {
  if (grid.rank != 4 || grid[3] != 2)
    work.expect(false, "'{}' has the shape {}, but must have [N, H, W, 2]", name, grid.text());
}

struct SampleShapes {
  Extents x;
  Extents grid;
  Extents y;
};

SampleShapes read_sampling(Work& work, const kernport_array* x, const kernport_array* grid) {
  const Extents images = work.read({KERNPORT_DNN_ROLE_X, "x", x, Form::plain});
  work.expect_rank("x", images, 4);
  const Extents places = work.read({KERNPORT_DNN_ROLE_W, "grid", grid, Form::plain});
  expect_grid(work, "grid", places);
  work.expect(places[0] == images[0], "'grid' is for {} images, but 'x' has {}", places[0],
              images[0]);
  return {images, places, extents({images[0], images[1], places[1], places[2]})};
}

}  // namespace

kernport_status kernport_dnn_affine_grid(kernport_dnn* context, const kernport_array* theta,
                                         const kernport_array* grid) {
  return perform(context, KERNPORT_DNN_AFFINE_GRID, [&](Work& work) {
    const Extents places = work.write({KERNPORT_DNN_ROLE_Y, "grid", grid, Form::plain});
    expect_grid(work, "grid", places);
    work.read({KERNPORT_DNN_ROLE_X, "theta", theta, Form::plain}, extents({places[0], 2, 3}));
  });
}

kernport_status kernport_dnn_affine_grid_backward(kernport_dnn* context,
                                                  const kernport_array* dgrid,
                                                  const kernport_array* dtheta) {
  return perform(context, KERNPORT_DNN_AFFINE_GRID_BACKWARD, [&](Work& work) {
    const Extents places = work.read({KERNPORT_DNN_ROLE_DY, "dgrid", dgrid, Form::plain});
    expect_grid(work, "dgrid", places);
    work.write({KERNPORT_DNN_ROLE_DX, "dtheta", dtheta, Form::plain}, extents({places[0], 2, 3}));
  });
}

kernport_status kernport_dnn_sample(kernport_dnn* context, const kernport_array* x,
                                    const kernport_array* grid, const kernport_array* y) {
  return perform(context, KERNPORT_DNN_SAMPLE, [&](Work& work) {
    work.write({KERNPORT_DNN_ROLE_Y, "y", y, Form::plain}, read_sampling(work, x, grid).y);
  });
}

kernport_status kernport_dnn_sample_backward(kernport_dnn* context, const kernport_array* x,
                                             const kernport_array* grid, const kernport_array* dy,
                                             const kernport_array* dx,
                                             const kernport_array* dgrid) {
  return perform(context, KERNPORT_DNN_SAMPLE_BACKWARD, [&](Work& work) {
    const SampleShapes shapes = read_sampling(work, x, grid);
    work.read({KERNPORT_DNN_ROLE_DY, "dy", dy, Form::plain}, shapes.y);
    work.write({KERNPORT_DNN_ROLE_DX, "dx", dx, Form::plain}, shapes.x);
    work.write({KERNPORT_DNN_ROLE_DW, "dgrid", dgrid, Form::plain}, shapes.grid);
  });
}
