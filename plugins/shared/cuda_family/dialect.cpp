#include "dialect.hpp"

#include <kernport/sdk/c_family.hpp>

namespace kernport::cuda_family {
namespace {

constexpr const char* vector_type = R"(template <class T, int N>
struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) kp_vector { T lane[N]; };

)";

void add_functions(sdk::Dialect& dialect) {
  for (const std::string name : {"sinpi", "cospi", "exp10"}) {
    dialect.set(name + ".f32", name + "f($0)");
    dialect.set(name + ".f64", name + "($0)");
  }
  for (const std::string name :
       {"pow", "exp", "exp10", "log", "log2", "log10", "sin", "cos", "tan"})
    dialect.set("fast_" + name + ".f32", "__" + name + "f($all)");
  dialect.set({
      {"fast_div.f32", "__fdividef($0, $1)"},
      {"fast_exp2.f32", "exp2f($0)"},
      {"fast_rsqrt.f32", "rsqrtf($0)"},
      {"fast_rsqrt.f64", "rsqrt($0)"},
      {"mad.f32", "fmaf($all)"},
      {"mad.f64", "fma($all)"},

      {"clz.u32", "($type)__clz($0)"},
      {"clz.u64", "($type)__clzll($0)"},
      {"popcount.u32", "($type)__popc($0)"},
      {"popcount.u64", "($type)__popcll($0)"},
      {"mul_hi.i32", "__mulhi($0, $1)"},
      {"mul_hi.u32", "__umulhi($0, $1)"},
      {"mul_hi.u64", "__umul64hi($0, $1)"},
  });
}

// Those on integers that every release of both has.
void add_atomics(sdk::Dialect& dialect, const std::string& prefix) {
  dialect.set(prefix + "compare_exchange", "atomicCAS(($type*)&$buffer[$index], $0, $1)");
  dialect.set(prefix + "add.integer", "atomicAdd(&$buffer[$index], $0)");
  dialect.set(prefix + "add.i64",
              "($type)atomicAdd((unsigned long long*)&$buffer[$index], (unsigned long long)$0)");
  for (const char* type : {"i32", "u32", "u64"}) {
    dialect.set(prefix + "min." + type, "atomicMin(&$buffer[$index], $0)");
    dialect.set(prefix + "max." + type, "atomicMax(&$buffer[$index], $0)");
  }
}

}  // namespace

sdk::Dialect make_dialect(const std::string& helpers) {
  sdk::Dialect dialect = sdk::c_family();
  dialect.set("prelude", vector_type + helpers);
  dialect.set({
      {"model", "groups"},
      {"parameter.scalar", "const $type $name"},
      {"parameter.input", "const $type* __restrict__ $name"},
      {"parameter.output", "$type* __restrict__ $name"},
      {"parameter.aliased", "$type* $name"},
      {"group_id", "blockIdx.$xyz"},
      {"item_id", "threadIdx.$xyz"},
      {"shared.declare", "__shared__ $type $name[$size];"},
      {"texture.1d", "tex1D<float>($0, $1)"},
      {"texture.2d", "tex2D<float>($0, $1, $2)"},
      {"texture.3d", "tex3D<float>($0, $1, $2, $3)"},
      {"barrier", "__syncthreads();"},

      {"bitcast.f32", "__float_as_uint($0)"},
      {"bitcast.u32", "__uint_as_float($0)"},
      {"bitcast.f64", "($type)__double_as_longlong($0)"},
      {"bitcast.u64", "__longlong_as_double($0)"},
      {"from_half", "kp_from_half($0)"},
      {"to_half", "kp_to_half($0)"},
      {"call.f32", "${name}f($all)"},
      {"call.f64", "$name($all)"},

      // Vectors only move data: arithmetic is done lane by lane.
      {"vector.bytes", "16"},
      {"vector.type", "${tag}x$lanes"},
      {"vector.declare", "using $type = kp_vector<$scalar, $lanes>;"},
      {"vector.load", "*(const $type*)&$buffer[$index]"},
      {"vector.store", "*($type*)&$buffer[$index] = $0;"},
      {"vector.stream.f32x4", "kp_stream(&$buffer[$index], $0);"},
      {"vector.stream.f64x2", "kp_stream(&$buffer[$index], $0);"},
      {"vector.pack", "$type{{$all}}"},
      {"vector.lane", "$0.lane[$lane]"},
  });
  add_functions(dialect);
  add_atomics(dialect, "atomic.");
  add_atomics(dialect, "shared.atomic.");
  return dialect;
}

}  // namespace kernport::cuda_family
