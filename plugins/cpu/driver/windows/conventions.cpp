// How GCC and Clang make a DLL.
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

// Where it should overflow or vanish, MinGW's tgamma gives NaN, and its tgammaf may never return.
constexpr const char* sound_gamma = R"(static __inline__ double kernport_tgamma(double x) {
  const double below = __builtin_floor(x);
  if (x < -200 && x != below) return __builtin_fmod(below, 2) == 0 ? 0.0 : -0.0;
  return x > 172 ? __builtin_inf() : __builtin_tgamma(x);
}
#define __builtin_tgamma(x) kernport_tgamma(x)
#define __builtin_tgammaf(x) (float)kernport_tgamma(x)
)";

}  // namespace

Conventions conventions() {
  return {.wanted = "MinGW's GCC or Clang",
          .library_name = "kernels.dll",
          .compiling = {},
          // Kernels need no mark to be found, and no DLL of the compiler's.
          .linking = {"-Wl,--export-all-symbols", "-static"},
          .prelude = std::string(unaligned_moves) + sound_gamma};
}

}  // namespace kernport::cpu
