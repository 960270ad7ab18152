// The samples in CUDA C++, and in HIP C++, where only the names of two types differ.
#include "conformance/samples.hpp"

namespace kernport::conformance {

Samples cuda_samples(const std::string& prefix) {
  const std::string prelude = R"(
#define KERNEL extern "C" __global__ void
#define ID(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)
#define SIZE(axis) (gridDim.axis * blockDim.axis)
#define PLACE ((ID(z) * SIZE(y) + ID(y)) * SIZE(x) + ID(x))
)";
  return {
      {"basic", prelude + R"(
struct Pair { int whole; float real; };

KERNEL stir(unsigned* cells, unsigned amount) { cells[ID(x)] = cells[ID(x)] * 31 + amount; }
KERNEL spin(unsigned* cell, unsigned rounds) {
  for (unsigned round = 0; round < rounds; ++round) *cell = (*cell ^ *cell >> 7) * 31 + round;
}
KERNEL widen(long long* out, unsigned char a, long long b, short c, Pair pair, float d) {
  out[0] = a, out[1] = b, out[2] = c, out[3] = pair.whole, out[4] = pair.real, out[5] = d;
}
KERNEL locate(unsigned* out) { out[PLACE] += 1 + ID(x) + 100 * ID(y) + 10000 * ID(z); }
KERNEL multiply_add(float* v) { v[0] = v[0] * v[1] + v[2]; }
KERNEL reverse(unsigned* cells, unsigned size) {
  extern __shared__ unsigned shared[];
  cells += blockIdx.x * size;
  for (unsigned i = threadIdx.x; i < size; i += blockDim.x) shared[i] = cells[i];
  __syncthreads();
  for (unsigned i = threadIdx.x; i < size; i += blockDim.x) cells[i] = shared[size - 1 - i];
}
)"},
      {"answer", prelude + R"(
#include <stdint.h>
#include "numbers/tens.h"
KERNEL answer(uint32_t* out) { *out = 10 * TENS + UNITS + (sizeof(int64_t) - 8); }
)"},
      {"caller", prelude + R"(
extern __device__ unsigned triple(unsigned x);
KERNEL call(unsigned* cell) { *cell = triple(*cell); }
)"},
      {"callee", "__device__ unsigned triple(unsigned x) { return 3 * x; }\n"},
      {"template", R"(
template <class T, int Factor>
__global__ void scale(T* cell) { *cell *= Factor; }
)"},
      {"global", prelude + R"(
__device__ unsigned table[4] = {1, 2, 3, 4};
KERNEL square_table() { table[ID(x)] *= table[ID(x)]; }
)"},
      {"barrier", prelude + R"(
#include <kernport/grid_barrier.h>
KERNEL relay(unsigned* from, unsigned* state, unsigned rounds) {
  unsigned* to = from + SIZE(x);
  for (unsigned round = 0; round < rounds; ++round) {
    to[ID(x)] = from[SIZE(x) - 1 - ID(x)] * 31 + round;
    kernport_grid_barrier(state);
    unsigned* const old = from;
    from = to, to = old;
  }
}
)"},
      {"images", prelude + "typedef " + prefix + "TextureObject_t Texture;\ntypedef " + prefix +
                     "SurfaceObject_t Surface;" + R"(
#define SAMPLER(name, Texel, read)                           \
  KERNEL name(Texel* out, const float4* places, Texture t) { \
    const float4 p = places[PLACE];                          \
    out[PLACE] = read;                                       \
  }
SAMPLER(sample1, float4, tex1D<float4>(t, p.x))
SAMPLER(sample2, float4, tex2D<float4>(t, p.x, p.y))
SAMPLER(sample3, float4, tex3D<float4>(t, p.x, p.y, p.z))
SAMPLER(sample_unsigned, uint4, tex2D<uint4>(t, p.x, p.y))
SAMPLER(sample_signed, int4, tex2D<int4>(t, p.x, p.y))

// Along axis 0, a surface counts bytes.
KERNEL paint1(const float4* in, Surface s) { surf1Dwrite(in[PLACE], s, 16 * ID(x)); }
KERNEL paint2(const float4* in, Surface s) {
  surf2Dwrite(in[PLACE], s, 16 * ID(x), ID(y));
}
KERNEL paint3(const float4* in, Surface s) {
  surf3Dwrite(in[PLACE], s, 16 * ID(x), ID(y), ID(z));
}
)"},
  };
}

}  // namespace kernport::conformance
