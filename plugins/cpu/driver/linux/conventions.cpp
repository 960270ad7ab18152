// How GCC and Clang make a shared library.
#include "driver/conventions.hpp"

namespace kernport::cpu {

Conventions conventions() {
  return {.wanted = "a C compiler",
          .library_name = "kernels.so",
          .compiling = {"-fPIC"},
          // A call of a missing function fails now, and the source's own names hide the process's.
          .linking = {"-Wl,-z,defs,-Bsymbolic", "-lm"},
          .prelude = ""};
}

}  // namespace kernport::cpu
