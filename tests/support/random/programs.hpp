// Random program text that the front end accepts, and whose results the language fixes to the bit.
#pragma once

#include <string>

#include "support/random/dice.hpp"
#include "support/reference/number.hpp"

namespace kernport::test {

// The first kernel reads neighbours of one field of `type` and writes another.
std::string random_program(Dice& dice, int rank, Type type);

// The same, but each step builds on the one before, reading at most `reach` cells away. Values stay
// finite and keep changing, and no shape of a few cells a side or more is refused.
std::string random_time_loop(Dice& dice, int rank, Type type, int reach);

// One kernel that stores at offsets: to a field of `type` in place, and to one that it does not
// read.
std::string random_streaming(Dice& dice, int rank, Type type);

}  // namespace kernport::test
