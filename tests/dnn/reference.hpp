// Each layer's forward formula, as plain loops in f64.
#pragma once

#include <kernport/dnn.hpp>

namespace kernport::test::plain {

// In C order. Axes beyond the shape's have one cell.
struct Values {
  Values() = default;
  explicit Values(const Shape& extents, double each = 0);

  // An axis of one cell ignores its index.
  [[nodiscard]] long index(long a, long b, long c, long d) const;
  double& operator()(long a, long b = 0, long c = 0, long d = 0) {
    return cells[index(a, b, c, d)];
  }
  double operator()(long a, long b = 0, long c = 0, long d = 0) const {
    return cells[index(a, b, c, d)];
  }

  template <class Visit>
  void each(Visit visit) const {
    for (long a = 0; a < size[0]; ++a)
      for (long b = 0; b < size[1]; ++b)
        for (long c = 0; c < size[2]; ++c)
          for (long d = 0; d < size[3]; ++d) visit(a, b, c, d);
  }

  Shape shape;
  long size[4] = {1, 1, 1, 1};
  std::vector<double> cells;
};

double dot(const Values& a, const Values& b);
Values add(double alpha, const Values& x, double beta, Values y);
Values reduce(kernport_dnn_reduction kind, const Values& x, const Shape& shape);
Values activate(const dnn::Activation& how, Values x);
Values softmax(kernport_dnn_softmax_kind kind, const Values& x);
Values convolve(const dnn::Convolution& how, const Values& x, const Values& w, const Values& bias);
Values pool(const dnn::Pooling& how, const Values& x);

struct Statistics {
  Values mean;
  Values variance;
};
Statistics statistics(const Values& x);
Values normalise(const Values& x, const Statistics& by, const Values& scale, const Values& bias,
                 double epsilon);

struct Recurred {
  Values y;
  Values h;
  Values c;
};
Recurred recur(const dnn::Recurrence& how, const std::vector<std::int32_t>& lengths,
               const Values& x, const Values& weights, const Values& h, const Values& c);

Values affine_grid(const Values& theta, long height, long width);
Values sample(const Values& x, const Values& grid);

}  // namespace kernport::test::plain
