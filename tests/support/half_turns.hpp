// sin(pi x) and cos(pi x), which C lacks, for the reference and for the HIP test library. Kernels
// include this too, so it needs no other header.
#pragma once

inline constexpr long double kp_pi = 3.14159265358979323846264338327950288L;

inline long double kp_sinpi(long double x) {
  const long double rest = __builtin_remainderl(x, 1);
  if (rest == 0) return __builtin_copysignl(0, x);
  return __builtin_sinl(kp_pi * (__builtin_fmodl(x - rest, 2) == 0 ? rest : -rest));
}

inline long double kp_cospi(long double x) {
  return kp_sinpi(0.5L - __builtin_fabsl(__builtin_remainderl(x, 2)));
}
