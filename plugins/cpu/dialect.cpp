#include "dialect.hpp"

#include <kernport/sdk/c_family.hpp>

namespace kernport::cpu {
namespace {

constexpr const char* prelude = R"(#define kp_bitcast(to, from, x) ((union { from a; to b; }){x}).b
#define kp_blend(mask, yes, no) ((mask & yes) | (~mask & no))
#define kp_select(type, mask, condition, yes, no) \
  (type)kp_blend(__builtin_convertvector(condition, mask), (mask)(yes), (mask)(no))
#if defined(__clang__) || __GNUC__ >= 12
#define kp_slide(mask, low, high, ...) __builtin_shufflevector(low, high, __VA_ARGS__)
#else
#define kp_slide(mask, low, high, ...) __builtin_shuffle(low, high, (mask){__VA_ARGS__})
#endif
#if defined(__clang__)
#define kp_unoptimised __attribute__((optnone))
#else
#define kp_unoptimised __attribute__((optimize("O0")))
#endif
#if defined(__AVX__)
#define kp_stream(to, x) __asm__("vmovntps %1, %0" : "=m"(*(to)) : "v"(x))
#elif defined(__SSE2__)
#define kp_stream(to, x) __asm__("movntps %1, %0" : "=m"(*(to)) : "x"(x))
#else
#define kp_stream(to, x) (*(to) = (x))
#endif
#if defined(__SSE2__)
#define kp_fence() __asm__ volatile("sfence" ::: "memory")
#else
#define kp_fence() (void)0
#endif
)";

// A multiply-add is fused only where that is an instruction, and alike in scalars and vectors.
constexpr const char* scalar_mad = R"(static inline $type kp_mad_$tag($type a, $type b, $type c) {
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
  return $bytes == 4 ? __builtin_fmaf(a, b, c) : __builtin_fma(a, b, c);
#else
  return a * b + c;
#endif
})";

// Here and below, @ stands for the letter by which an instruction tells f32 from f64.
constexpr const char* vector_mad = R"(#pragma GCC diagnostic ignored "-Wpsabi"
static inline $type kp_mad_$type($type a, $type b, $type c) {
#if defined(__FMA__) && ($bytes == 16 || $bytes == 32 || ($bytes == 64 && defined(__AVX512F__)))
  __asm__("vfmadd213p@ %2, %1, %0" : "+v"(a) : "v"(b), "v"(c));
#elif defined(__FMA__) || defined(__ARM_FEATURE_FMA)
  for (int n = 0; n < $lanes; ++n)
    a[n] = sizeof a[n] == 4 ? __builtin_fmaf(a[n], b[n], c[n]) : __builtin_fma(a[n], b[n], c[n]);
#else
  a = a * b + c;
#endif
  return a;
})";

// The exact root, but of a whole register at once.
constexpr const char* vector_sqrt = R"(#pragma GCC diagnostic ignored "-Wpsabi"
static inline $type kp_sqrt_$type($type x) {
#if defined(__AVX__) && ($bytes == 16 || $bytes == 32 || ($bytes == 64 && defined(__AVX512F__)))
  __asm__("vsqrtp@ %0, %0" : "+v"(x));
#else
  for (int n = 0; n < $lanes; ++n)
    x[n] = sizeof x[n] == 4 ? __builtin_sqrtf(x[n]) : __builtin_sqrt(x[n]);
#endif
  return x;
})";

// Other functions are left to the generator, whose forms keep vectors whole.
void add_functions(sdk::Dialect& dialect) {
  dialect.set({
      {"call.f32", "__builtin_${name}f($all)"},
      {"call.f64", "__builtin_$name($all)"},
      {"mad", "kp_mad_$tag($all)"},
      {"helper.mad", scalar_mad},
      {"vector.mad", "kp_mad_$type($all)"},
      {"fast_sqrt.f32", "__builtin_sqrtf($0)"},
      {"fast_sqrt.f64", "__builtin_sqrt($0)"},
      {"vector.fast_sqrt", "kp_sqrt_$type($0)"},
  });
  for (const auto& [key, helper] : {std::pair{"mad", vector_mad}, {"fast_sqrt", vector_sqrt}}) {
    for (const auto& [type, letter] : {std::pair{".f32", 's'}, {".f64", 'd'}}) {
      std::string text = helper;
      text[text.find('@')] = letter;
      dialect.set(std::string("vector.helper.") + key + type, std::move(text));
    }
  }
}

// A vector of bools is a mask: each lane is an int with all bits set or none.
void add_vectors(sdk::Dialect& dialect, int vector_bytes) {
  sdk::add_c_operators(dialect, "vector.");
  dialect.set("vector.bytes", std::to_string(vector_bytes));
  dialect.set({
      {"vector.type", "${tag}x$lanes"},
      {"vector.declare",
       "typedef $scalar $type __attribute__((vector_size($bytes), aligned(1), may_alias));"},
      {"vector.declare.bool", "typedef int $type __attribute__((vector_size(4 * $lanes)));"},
      {"vector.load", "*(const $type*)&$buffer[$index]"},
      {"vector.store", "*($type*)&$buffer[$index] = $0;"},

      {"vector.splat", "$0 - ($type){0}"},
      {"vector.splat.bool", "($type){0} - (int)$0"},
      // The outer parentheses hide the commas from macros.
      {"vector.pack", "(($type){$all})"},
      {"vector.pack.bool", "-(($type){$all})"},
      {"vector.lane", "$0[$lane]"},
      {"vector.lane.bool", "(_Bool)$0[$lane]"},
      {"vector.slide", "kp_slide($mask, $0, $1, $indices)"},
      {"vector.slide.bool", ""},

      {"vector.less", "__builtin_convertvector($0 < $1, $type)"},
      {"vector.less_equal", "__builtin_convertvector($0 <= $1, $type)"},
      {"vector.equal", "__builtin_convertvector($0 == $1, $type)"},
      {"vector.not_equal", "__builtin_convertvector($0 != $1, $type)"},
      {"vector.not", "~$0"},
      {"vector.and", "$0 & $1"},
      {"vector.or", "$0 | $1"},
      {"vector.select", "kp_select($type, $mask, $0, $1, $2)"},
      {"vector.select.bool", "($0 & $1) | (~$0 & $2)"},
      {"vector.convert", "__builtin_convertvector($0, $type)"},
      {"vector.bitcast", "($type)$0"},
  });
  // GCC converts whole vectors only to twice or half the width.
  for (const char* key : {"vector.convert.i8", "vector.convert.u8"})
    dialect.set(key,
                "__builtin_convertvector(__builtin_convertvector($0, short "
                "__attribute__((vector_size(2 * $lanes)))), $type)");

  // Only a whole register can be streamed.
  for (const auto& [type, size] :
       {std::pair{"f32", 4}, {"f64", 8}, {"i32", 4}, {"i64", 8}, {"u32", 4}, {"u64", 8}})
    dialect.set(std::string("vector.stream.") + type + 'x' + std::to_string(vector_bytes / size),
                "kp_stream(($type*)&$buffer[$index], $0);");
  dialect.set("fence", "kp_fence();");
}

// One instruction between vector registers. Compilers put a value of under 16 bytes there only as
// an integer, so the operand and the result have the types `from` and `to` while they are in one.
std::string in_registers(const std::string& instruction, const std::string& from,
                         const std::string& to, int lanes) {
  const std::string kind = lanes == 16 ? "v" : "x";
  return "({ " + to + " kp_to; __asm__(\"" + instruction + " %1, %0\" : \"=" + kind +
         "\"(kp_to) : \"" + kind + "\"((" + from + ")$0)); ($type)kp_to; })";
}

// For x86 from AVX2 on, all of which has F16C.
void add_conversions(sdk::Dialect& dialect, int vector_bytes) {
  const std::string widen = "vcvtph2ps";
  const std::string narrow = "vcvtps2ph $$0,";
  dialect.set("from_half", in_registers(widen, "unsigned", "$type", 1));
  dialect.set("to_half", in_registers(narrow, "$from", "unsigned", 1));
  for (int lanes = 4; 4 * lanes <= vector_bytes; lanes *= 2) {
    const std::string count = std::to_string(lanes);
    dialect.set("vector.from_half.u16x" + count,
                in_registers(widen, lanes == 4 ? "long long" : "$from", "$type", lanes));
    dialect.set("vector.to_half.f32x" + count,
                in_registers(narrow, "$from", lanes == 4 ? "long long" : "$type", lanes));
  }
}

}  // namespace

sdk::Dialect make_dialect(int vector_bytes) {
  sdk::Dialect dialect = sdk::c_family();
  dialect.set({
      {"language", "c"},
      {"model", "loops"},
      {"prelude", prelude},
      {"kernel",
       "void $name(void* const* arguments, const unsigned* group_id, const unsigned* group_count) "
       "{"},
      {"parameter.scalar", "const $type $name = *(const $type*)arguments[$position];"},
      {"parameter.input", "const $type* restrict $name = *($type**)arguments[$position];"},
      {"parameter.output", "$type* restrict $name = *($type**)arguments[$position];"},
      {"parameter.aliased", "$type* $name = *($type**)arguments[$position];"},
      {"group_id", "group_id[$axis]"},
      {"type.bool", "_Bool"},
      {"prefetch", "__builtin_prefetch(&$buffer[$index], 0, 2);"},
      {"huge", "kp_unoptimised"},
      {"bitcast", "kp_bitcast($type, $from, $0)"},
      {"atomic.add.integer", "__atomic_fetch_add(&$buffer[$index], $0, __ATOMIC_RELAXED)"},
      {"atomic.compare_exchange", "__sync_val_compare_and_swap(($type*)&$buffer[$index], $0, $1)"},
  });
  add_functions(dialect);
  add_vectors(dialect, vector_bytes);
  if (vector_bytes >= 32) add_conversions(dialect, vector_bytes);
  return dialect;
}

}  // namespace kernport::cpu
