/* The Slate language: what it means to a C compiler, and how the generator spells it.
 *
 *   KERNEL(twice) BEGIN
 *     BUFFER(u, 0);
 *     LET(Int64, i, GROUP(0));
 *     PUT(Real32, u, i, 2 * GET(Real32, u, i));
 *   END
 *
 * A buffer is a handle that holds no address. Only GET, PUT and SWAP_IF reach its cells. */
#include "backend.h"

const char prelude[] =
    "#include <stdint.h>\n"
    "typedef _Bool Truth;\n"
    "typedef float Real32; typedef double Real64;\n"
    "typedef int8_t Int8; typedef int16_t Int16; typedef int32_t Int32; typedef int64_t Int64;\n"
    "typedef uint8_t Nat8; typedef uint16_t Nat16; typedef uint32_t Nat32;\n"
    "typedef uint64_t Nat64;\n"
    "typedef struct { Nat32 slot; } Buffer;\n"

    "#define KERNEL(name) \\\n"
    "  void slate_kernel_##name(const void* const* slate_arguments, const Nat32* slate_group, \\\n"
    "                           const Nat32* slate_groups)\n"
    "#define GROUP(axis) slate_group[axis]\n"
    "#define GROUPS(axis) slate_groups[axis]\n"
    "#define BUFFER(name, position) const Buffer name = {position}\n"
    "#define SCALAR(type, name, position) \\\n"
    "  type name; __builtin_memcpy(&name, slate_arguments[position], sizeof name)\n"
    "#define GET(type, buffer, index) \\\n"
    "  ((type)((const type*)slate_arguments[(buffer).slot])[index])\n"
    "#define PUT(type, buffer, index, value) \\\n"
    "  ((type*)slate_arguments[(buffer).slot])[index] = (value)\n"
    "#define SWAP_IF(type, buffer, index, expected, desired) \\\n"
    "  __sync_val_compare_and_swap((type*)slate_arguments[(buffer).slot] + (index), \\\n"
    "                              expected, desired)\n"

    "#define LET(type, name, value) const type name = (value)\n"
    "#define VAR(type, name, value) type name = (value)\n"
    "#define COUNT(type, name, first, stop, step) \\\n"
    "  for (type name = (first); name < (stop); name += (step))\n"
    "#define FOREVER for (;;)\n"
    "#define LEAVE break\n"
    "#define WHEN(condition) if (condition)\n"
    "#define BEGIN {\n"
    "#define OTHERWISE } else {\n"
    "#define END }\n"

    "#define AS(type, value) ((type)(value))\n"
    "#define BITS_AS(type, from, value) (((union { from in; type out; }){value}).out)\n"
    "#define PICK(condition, yes, no) ((condition) ? (yes) : (no))\n"
    "#define MATH32(name, ...) __builtin_##name##f(__VA_ARGS__)\n"
    "#define MATH64(name, ...) __builtin_##name(__VA_ARGS__)\n";

/* What `kernport conform` needs in order to check launches: see docs/conformance.md. */
static const char basic_sample[] =
    "typedef struct { Int32 whole; Real32 real; } Pair;\n"
    "KERNEL(stir) BEGIN BUFFER(cells, 0); SCALAR(Nat32, amount, 1);\n"
    "  PUT(Nat32, cells, GROUP(0), GET(Nat32, cells, GROUP(0)) * 31 + amount);\n"
    "END\n"
    "KERNEL(spin) BEGIN BUFFER(cell, 0); SCALAR(Nat32, rounds, 1);\n"
    "  VAR(Nat32, x, GET(Nat32, cell, 0));\n"
    "  COUNT(Nat32, round, 0, rounds, 1) x = (x ^ x >> 7) * 31 + round;\n"
    "  PUT(Nat32, cell, 0, x);\n"
    "END\n"
    "KERNEL(widen) BEGIN BUFFER(out, 0); SCALAR(Nat8, a, 1); SCALAR(Int64, b, 2);\n"
    "  SCALAR(Int16, c, 3); SCALAR(Pair, d, 4); SCALAR(Real32, e, 5);\n"
    "  PUT(Int64, out, 0, a); PUT(Int64, out, 1, b); PUT(Int64, out, 2, c);\n"
    "  PUT(Int64, out, 3, d.whole); PUT(Int64, out, 4, d.real); PUT(Int64, out, 5, e);\n"
    "END\n"
    "KERNEL(locate) BEGIN BUFFER(cells, 0);\n"
    "  LET(Nat32, at, (GROUP(2) * GROUPS(1) + GROUP(1)) * GROUPS(0) + GROUP(0));\n"
    "  LET(Nat32, place, GROUP(0) + 100 * GROUP(1) + 10000 * GROUP(2));\n"
    "  PUT(Nat32, cells, at, GET(Nat32, cells, at) + 1 + place);\n"
    "END\n"
    "KERNEL(multiply_add) BEGIN BUFFER(v, 0);\n"
    "  PUT(Real32, v, 0, GET(Real32, v, 0) * GET(Real32, v, 1) + GET(Real32, v, 2));\n"
    "END\n";

static const char answer_sample[] =
    "#include <stdint.h>\n"
    "#include \"numbers/tens.h\"\n"
    "KERNEL(answer) BEGIN BUFFER(cell, 0); PUT(Nat32, cell, 0, 10 * TENS + UNITS); END\n";

/* kernport's docs/dialects.md describes each key. With no "vector." entries, code is scalar. */
const kernport_dialect_entry dialect[] = {
    {"grammar", "1"},
    {"language", "slate"},
    {"model", "loops"},
    {"sample.basic", basic_sample},
    {"sample.answer", answer_sample},

    {"kernel", "KERNEL($name) BEGIN"},
    {"parameter.scalar", "SCALAR($type, $name, $position);"},
    {"parameter.input", "BUFFER($name, $position);"},
    {"parameter.output", "BUFFER($name, $position);"},
    {"parameter.aliased", "BUFFER($name, $position);"},
    {"group_id", "GROUP($axis)"},
    {"load", "GET($type, $buffer, $index)"},
    {"store", "PUT($type, $buffer, $index, $0);"},
    {"atomic.compare_exchange", "SWAP_IF($type, $buffer, $index, $0, $1)"},
    {"array.declare", "$type $name[$size];"},
    {"table.declare", "static const $type $name[$size] = {$all};"},
    {"array.load", "$buffer[$index]"},
    {"array.store", "$buffer[$index] = $0;"},

    {"let", "LET($type, $name, $0);"},
    {"variable", "VAR($type, $name, $0);"},
    {"assign", "$name = $0;"},
    {"for", "COUNT($type, $name, $first, $stop, $step) BEGIN"},
    {"loop", "FOREVER BEGIN"},
    {"break", "LEAVE;"},
    {"if", "WHEN($0) BEGIN"},
    {"else", "OTHERWISE"},
    {"end", "END"},
    {"comment", "// $0"},

    {"type.bool", "Truth"},
    {"type.f32", "Real32"},
    {"type.f64", "Real64"},
    {"type.i8", "Int8"},
    {"type.i16", "Int16"},
    {"type.i32", "Int32"},
    {"type.i64", "Int64"},
    {"type.u8", "Nat8"},
    {"type.u16", "Nat16"},
    {"type.u32", "Nat32"},
    {"type.u64", "Nat64"},
    {"literal", "AS($type, ${0}U)"},
    {"literal.i32", "$0"},
    {"literal.f32", "${0}f"},
    {"literal.f64", "$0"},

    {"convert", "AS($type, $0)"},
    {"bitcast", "BITS_AS($type, $from, $0)"},
    {"select", "PICK($0, $1, $2)"},
    {"call.f32", "MATH32($name, $all)"},
    {"call.f64", "MATH64($name, $all)"},

    {"negate", "-$0"},
    {"add", "$0 + $1"},
    {"subtract", "$0 - $1"},
    {"multiply", "$0 * $1"},
    {"divide", "$0 / $1"},
    {"quotient", "$0 / $1"},
    {"remain", "$0 % $1"},
    {"bit_not", "~$0"},
    {"bit_and", "$0 & $1"},
    {"bit_or", "$0 | $1"},
    {"bit_xor", "$0 ^ $1"},
    {"shift_left", "$0 << $1"},
    {"shift_right", "$0 >> $1"},
    {"less", "$0 < $1"},
    {"less_equal", "$0 <= $1"},
    {"equal", "$0 == $1"},
    {"not_equal", "$0 != $1"},
    {"not", "!$0"},
    {"and", "$0 && $1"},
    {"or", "$0 || $1"},
};

const uint32_t dialect_size = sizeof dialect / sizeof *dialect;
