#include "driver/conventions.hpp"

namespace kernport::cpu {
namespace {

// GCC moves wide vectors to and from the stack as if it were aligned for them, which on Windows it
// is not. These macros have the assembler use the moves that need no alignment.
constexpr const char* unaligned_moves = R"(#if defined(__AVX__) && !defined(__clang__)
#define kernport_instead(old, new) ".macro " #old " all:vararg\n" #new " \\all\n.endm\n"
__asm__(kernport_instead(vmovaps, vmovups) kernport_instead(vmovapd, vmovupd)
        kernport_instead(vmovdqa, vmovdqu) kernport_instead(vmovdqa32, vmovdqu32)
        kernport_instead(vmovdqa64, vmovdqu64));
#undef kernport_instead
#endif
)";

}  // namespace

Conventions conventions() {
  return {.wanted = "MinGW's GCC or Clang",
          .library_name = "kernels.dll",
          .compiling = {},
          // Kernels need no mark to be found, and no DLL of the compiler's.
          .linking = {"-Wl,--export-all-symbols", "-static"},
          .prelude = unaligned_moves};
}

}  // namespace kernport::cpu
