// The same hand-written kernels in each backend's language.
#pragma once

#include <string>

namespace kernport::test {

// add(int* cells, int amount) adds to each item's cell.
inline std::string kernels_for(const std::string& backend) {
  if (backend == "cpu") {
    return "void add(void* const* in, const unsigned* id, const unsigned* count) "
           "{ (*(int**)in[0])[id[0]] += *(int*)in[1]; }";
  }
  if (backend == "cuda" || backend == "hip") {
    return "extern \"C\" __global__ void add(int* cells, int amount) "
           "{ cells[blockIdx.x * blockDim.x + threadIdx.x] += amount; }";
  }
  return "kernel void add(global int* cells, int amount) { cells[get_global_id(0)] += amount; }";
}

// answer(int* out) stores the macro ANSWER.
inline std::string answer_kernel_for(const std::string& backend) {
  if (backend == "cpu") {
    return "void answer(void* const* out, const unsigned* id, const unsigned* count) "
           "{ **(int**)out[0] = ANSWER; }";
  }
  return backend == "cuda" || backend == "hip"
             ? "extern \"C\" __global__ void answer(int* out) { *out = ANSWER; }"
             : "kernel void answer(global int* out) { *out = ANSWER; }";
}

}  // namespace kernport::test
