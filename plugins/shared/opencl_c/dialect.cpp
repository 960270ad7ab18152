#include "dialect.hpp"

#include <kernport/sdk/c_family.hpp>

namespace kernport::opencl_c {
namespace {

constexpr const char* prelude = R"(#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#endif
)";

constexpr const char* kernel_form =
    "__kernel __attribute__((reqd_work_group_size($items, 1, 1))) void $name($parameters) {";

// NVIDIA's compiler has no subgroup functions, but takes PTX.
constexpr const char* ptx_shuffles = R"(static int kernport_shuffle_4(int value, uint lane) {
  int theirs;
  __asm__ __volatile__("shfl.sync.idx.b32 %0, %1, %2, 0x1f, 0xffffffff;"
                       : "=r"(theirs) : "r"(value), "r"(lane));
  return theirs;
}
static long kernport_shuffle_8(long value, uint lane) {
  const int2 halves = as_int2(value);
  return as_long((int2)(kernport_shuffle_4(halves.x, lane), kernport_shuffle_4(halves.y, lane)));
}
)";

void add_nvidia_shuffles(sdk::Dialect& dialect) {
  dialect.set("prelude", std::string(prelude).append(ptx_shuffles));
  dialect.set("subgroup.size", "32");
  dialect.set("subgroup.shuffle", "as_$type(kernport_shuffle_$bytes(as_$mask($0), $1))");
  dialect.set("subgroup.barrier",
              R"(__asm__ __volatile__("bar.warp.sync 0xffffffff;" ::: "memory");)");
}

void add_intel_shuffles(sdk::Dialect& dialect) {
  const std::string size = std::to_string(intel_subgroup_size);
  dialect.set("kernel", "__attribute__((intel_reqd_sub_group_size(" + size + "))) " + kernel_form);
  dialect.set("subgroup.size", size);
  dialect.set("subgroup.shuffle", "intel_sub_group_shuffle($0, $1)");
}

// The generator's forms of the others are the same in every driver. That matters for sinpi and its
// kin, to which PoCL gives zeros of the wrong sign.
void add_functions(sdk::Dialect& dialect) {
  for (const char* name : {"exp10", "mad", "clz", "popcount", "mul_hi"})
    dialect.set(name, "$name($all)");
  for (const std::string name : {"recip", "sqrt", "rsqrt", "exp", "exp2", "exp10", "log", "log2",
                                 "log10", "sin", "cos", "tan"})
    dialect.set("fast_" + name + ".f32", "native_" + name + "($0)");
  dialect.set("fast_div.f32", "native_divide($0, $1)");
  dialect.set("fast_pow.f32", "native_powr($0, $1)");
}

void add_textures(sdk::Dialect& dialect) {
  dialect.set({
      {"parameter.texture", "__read_only image${axes}d_t $name, sampler_t ${name}_sampler"},
      {"texture.1d", "read_imagef($0, ${0}_sampler, $1).x"},
      {"texture.2d", "read_imagef($0, ${0}_sampler, (float2)($1, $2)).x"},
      {"texture.3d", "read_imagef($0, ${0}_sampler, (float4)($1, $2, $3, 0.0f)).x"},
  });
}

// `space` is where the cells lie.
void add_atomics(sdk::Dialect& dialect, const std::string& prefix, const std::string& space,
                 bool with_64_bits) {
  const std::string cell = "((volatile " + space + " $type*)&$buffer[$index], ";
  const auto offer = [&](const std::string& type, const std::string& stem) {
    dialect.set(prefix + "add." + type, stem + "add" + cell + "$0)");
    dialect.set(prefix + "compare_exchange." + type, stem + "cmpxchg" + cell + "$0, $1)");
  };
  for (const char* type : {"i32", "u32"}) {
    offer(type, "atomic_");
    dialect.set(prefix + "min." + type, "atomic_min" + cell + "$0)");
    dialect.set(prefix + "max." + type, "atomic_max" + cell + "$0)");
  }
  if (!with_64_bits) return;
  for (const char* type : {"i64", "u64"}) {
    offer(type, "atom_");
    for (const char* operation : {"add.", "compare_exchange."})
      dialect.set("helper." + prefix + operation + type,
                  "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable");
  }
}

}  // namespace

sdk::Dialect make_dialect(const Abilities& abilities) {
  sdk::Dialect dialect = sdk::c_family();
  dialect.set({
      {"language", "opencl"},
      {"model", "groups"},
      {"prelude", prelude},
      {"kernel", kernel_form},
      {"parameter.scalar", "const $type $name"},
      {"parameter.input", "__global const $type* restrict $name"},
      {"parameter.output", "__global $type* restrict $name"},
      {"parameter.aliased", "__global $type* $name"},
      {"group_id", "(uint)get_group_id($axis)"},
      {"item_id", "(uint)get_local_id($axis)"},
      {"shared.declare", "__local $type $name[$size];"},
      {"table.declare", "__constant $type $name[$size] = {$all};"},
      {"barrier", "barrier(CLK_LOCAL_MEM_FENCE);"},

      {"type.i8", "char"},
      {"type.i64", "long"},
      {"type.u8", "uchar"},
      {"type.u16", "ushort"},
      {"type.u32", "uint"},
      {"type.u64", "ulong"},
      {"literal.i64", "${0}L"},
      {"literal.u64", "${0}UL"},

      {"bitcast", "as_$type($0)"},
      {"call", "$name($all)"},

      // Vectors only move data: arithmetic is done lane by lane.
      {"vector.bytes", "16"},
      {"vector.type", "$scalar$lanes"},
      {"vector.load", "*(__global const $type*)&$buffer[$index]"},
      {"vector.store", "*(__global $type*)&$buffer[$index] = $0;"},
      {"vector.pack", "($type)($all)"},
      {"vector.lane", "$0.s$hex"},
  });
  add_functions(dialect);
  if (abilities.has_images) add_textures(dialect);
  add_atomics(dialect, "atomic.", "__global", abilities.has_64_bit_atomics);
  add_atomics(dialect, "shared.atomic.", "__local", abilities.has_64_bit_atomics);
  if (abilities.shuffles == Shuffles::intel) add_intel_shuffles(dialect);
  if (abilities.shuffles == Shuffles::nvidia) add_nvidia_shuffles(dialect);
  return dialect;
}

}  // namespace kernport::opencl_c
