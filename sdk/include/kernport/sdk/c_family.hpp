// The templates that dialects descended from C have in common.
#pragma once

#include <kernport/sdk/dialect.hpp>

namespace kernport::sdk {

// The operators, with `prefix` before each key: "vector." gives them to vectors too.
inline void add_c_operators(Dialect& dialect, const std::string& prefix = "") {
  for (const auto& [key, symbol] : {std::pair{"add", "+"},
                                    {"subtract", "-"},
                                    {"multiply", "*"},
                                    {"divide", "/"},
                                    {"quotient", "/"},
                                    {"remain", "%"},
                                    {"bit_and", "&"},
                                    {"bit_or", "|"},
                                    {"bit_xor", "^"},
                                    {"shift_left", "<<"},
                                    {"shift_right", ">>"}})
    dialect.set(prefix + key, std::string("$0 ") + symbol + " $1");
  dialect.set(prefix + "negate", "-$0");
  dialect.set(prefix + "bit_not", "~$0");
}

// All but the prelude, the model, the kernel and its parameters, work items, bitcasts, atomics and
// math.
inline Dialect c_family() {
  Dialect dialect;
  add_c_operators(dialect);
  dialect.set({
      {"grammar", "1"},

      {"type.f32", "float"},
      {"type.f64", "double"},
      {"type.i8", "signed char"},
      {"type.i16", "short"},
      {"type.i32", "int"},
      {"type.i64", "long long"},
      {"type.u8", "unsigned char"},
      {"type.u16", "unsigned short"},
      {"type.u32", "unsigned"},
      {"type.u64", "unsigned long long"},
      {"type.bool", "bool"},

      {"literal", "($type)$0"},
      {"literal.f32", "${0}f"},
      {"literal.f64", "$0"},
      {"literal.i32", "$0"},
      {"literal.i64", "${0}LL"},
      {"literal.u32", "${0}U"},
      {"literal.u64", "${0}ULL"},

      {"less", "$0 < $1"},
      {"less_equal", "$0 <= $1"},
      {"equal", "$0 == $1"},
      {"not_equal", "$0 != $1"},
      {"not", "!$0"},
      {"and", "$0 && $1"},
      {"or", "$0 || $1"},
      {"select", "$0 ? $1 : $2"},
      {"convert", "($type)$0"},

      {"load", "$buffer[$index]"},
      {"store", "$buffer[$index] = $0;"},
      {"shared.load", "$buffer[$index]"},
      {"shared.store", "$buffer[$index] = $0;"},
      {"array.declare", "$type $name[$size];"},
      {"table.declare", "static const $type $name[$size] = {$all};"},
      {"array.load", "$buffer[$index]"},
      {"array.store", "$buffer[$index] = $0;"},

      {"let", "const $type $name = $0;"},
      {"variable", "$type $name = $0;"},
      {"assign", "$name = $0;"},
      {"for", "for ($type $name = $first; $name < $stop; $name += $step) {"},
      {"loop", "for (;;) {"},
      {"break", "break;"},
      {"if", "if ($0) {"},
      {"else", "} else {"},
      {"end", "}"},
      {"comment", "// $0"},
  });
  return dialect;
}

}  // namespace kernport::sdk
