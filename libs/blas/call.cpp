#include "call.hpp"

namespace kernport::blas {
namespace {

#define KERNPORT_ENTRY(name, kind, member) Parameter(#name, Kind::kind, &Call::member),
#define KERNPORT_ROW(name, NAME, types, family, writes, ...) \
  constexpr std::array name##_parameters{KERNPORT_BLAS_EACH(KERNPORT_ENTRY, __VA_ARGS__)};
KERNPORT_BLAS_ROUTINES(KERNPORT_ROW)
#undef KERNPORT_ROW
#undef KERNPORT_ENTRY

#define KERNPORT_ROW(name, NAME, types, family, writes, ...) \
  {#name, KERNPORT_BLAS_##types, Family::family, writes, name##_parameters},
constexpr Routine all_routines[] = {KERNPORT_BLAS_ROUTINES(KERNPORT_ROW)};
#undef KERNPORT_ROW

}  // namespace

std::span<const Routine> routines() { return all_routines; }

const char* name_of(kernport_blas_type type) {
  switch (type) {
    case KERNPORT_BLAS_F16: return "f16";
    case KERNPORT_BLAS_BF16: return "bf16";
    case KERNPORT_BLAS_F32: return "f32";
    case KERNPORT_BLAS_F64: return "f64";
    case KERNPORT_BLAS_COMPLEX_F32: return "complex f32";
    case KERNPORT_BLAS_COMPLEX_F64: return "complex f64";
    default: return "unknown";
  }
}

}  // namespace kernport::blas
