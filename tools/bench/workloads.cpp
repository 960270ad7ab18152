#include "bench/workloads.hpp"

#include <algorithm>
#include <cstdlib>

namespace kernport::bench {
namespace {

// The files are written for f64 and periodic edges.
constexpr std::string_view text_2d5pt =
#include "2d5pt.kern.inc"
    ;
constexpr std::string_view text_3d7pt =
#include "3d7pt.kern.inc"
    ;
constexpr std::string_view text_3d27pt =
#include "3d27pt.kern.inc"
    ;
constexpr std::string_view text_3d25pt =
#include "3d25pt.kern.inc"
    ;

constexpr std::string_view text_wave =
#include "wave.kern.inc"
    ;
constexpr std::string_view text_fdtd =
#include "fdtd.kern.inc"
    ;
constexpr std::string_view text_gray_scott =
#include "gray_scott.kern.inc"
    ;
constexpr std::string_view text_transpose =
#include "transpose.kern.inc"
    ;
constexpr std::string_view text_acoustic =
#include "acoustic.kern.inc"
    ;

// Zeros and denormals would change the speed, and hide wrong reads.
std::string with_stir(std::string_view text, std::string_view statements) {
  return std::string(text).append("kernel stir { ").append(statements).append(" }\n");
}

std::string adapted(std::string_view file, kernport_type type, Boundary boundary) {
  std::string text(file);
  const auto replace = [&](std::string_view old_words, std::string_view new_words) {
    text.replace(text.find(old_words), old_words.size(), new_words);
  };
  replace("f64", kernport_type_name(type));
  if (boundary == Boundary::constant) replace("= periodic", "= constant(0)");
  if (boundary == Boundary::none) replace("boundary u = periodic", "");
  return with_stir(text, "u = 1 + uniform(1)");
}

// The cells at that distance along each axis.
std::vector<Offset> star(std::size_t rank, int distance) {
  std::vector<Offset> offsets;
  for (std::size_t axis = 3 - rank; axis < 3; ++axis)
    for (const int step : {-distance, distance}) offsets.emplace_back()[axis] = step;
  return offsets;
}

// The cells of the surrounding cube that differ in so many axes: 1 for faces, 3 for corners.
std::vector<Offset> cube(int axes) {
  std::vector<Offset> offsets;
  for (const int i : {-1, 0, 1})
    for (const int j : {-1, 0, 1})
      for (const int k : {-1, 0, 1})
        if (i * i + j * j + k * k == axes) offsets.push_back({i, j, k});
  return offsets;
}

}  // namespace

int Workload::radius() const {
  int farthest = 0;
  for (const Shell& shell : shells)
    for (const Offset& offset : shell.offsets) farthest = std::max(farthest, std::abs(offset[2]));
  return farthest;
}

std::vector<Workload> workloads(Boundary boundary) {
  std::vector<Workload> all;
  const auto add = [&](const std::string& name, std::size_t rank, std::string_view file,
                       const std::vector<Shell>& shells) {
    for (const kernport_type type : {KERNPORT_F32, KERNPORT_F64})
      all.push_back({name + '-' + kernport_type_name(type), rank, type,
                     adapted(file, type, boundary), boundary, shells});
  };
  const std::vector<Offset> centre = cube(0);
  add("2d5pt", 2, text_2d5pt, {{0.6, centre}, {0.1, star(2, 1)}});
  add("3d7pt", 3, text_3d7pt, {{0.4, centre}, {0.1, star(3, 1)}});
  add("3d27pt", 3, text_3d27pt,
      {{0.38, centre}, {0.05, cube(1)}, {0.02, cube(2)}, {0.01, cube(3)}});
  add("3d25pt", 3, text_3d25pt,
      {{0.4, centre},
       {0.04, star(3, 1)},
       {0.03, star(3, 2)},
       {0.02, star(3, 3)},
       {0.01, star(3, 4)}});
  return all;
}

std::vector<Workload> examples() {
  return {
      {"wave", 2, KERNPORT_F32, with_stir(text_wave, "u = uniform(1); previous = u")},
      {"fdtd", 2, KERNPORT_F32, with_stir(text_fdtd, "ez = uniform(1)")},
      {"gray_scott", 2, KERNPORT_F32, with_stir(text_gray_scott, "u = 0.4; v = 0.4 * uniform(1)")}};
}

Workload transpose_example() {
  const std::string counting =
      "a = 1 + (index(0) * extent(1) + index(1)) % " + std::to_string(transposed_values);
  return {"transpose", 2, KERNPORT_F32,
          with_stir(text_transpose, counting) + "init { stir }\nstep { transpose }\n"};
}

Workload acoustic_example() {
  return {"acoustic", 3, KERNPORT_F32,
          with_stir(text_acoustic, "p = 1 + uniform(1); previous = 1 + uniform(2)")};
}

Shape standard_shape(std::size_t rank, bool gpu) {
  if (rank == 2) return Shape(rank, gpu ? 16384 : 8192);
  return Shape(rank, gpu ? 512 : 384);
}

}  // namespace kernport::bench
