// What every plugin's "blas/1" has in common. Vendors keep Fortran's names and order of parameters,
// so the table of routines finds their functions and calls them, and no header of theirs is needed.
#pragma once

#include <kernport/extensions/blas.h>

#include <array>
#include <kernport/sdk/boundary.hpp>

#include "shared/vendor_library.hpp"

namespace kernport::blas_forwarding {

using namespace vendor_library;
using Call = kernport_blas_call;
using Operand = kernport_blas_operand;

struct Row {
  std::string_view name;
  std::uint32_t types;
};

#define KERNPORT_ROW(name, NAME, types, ...) {#name, KERNPORT_BLAS_##types},
inline constexpr Row rows[] = {KERNPORT_BLAS_ROUTINES(KERNPORT_ROW)};
#undef KERNPORT_ROW

// Those of Fortran's s, d, c and z.
inline constexpr std::array<kernport_blas_type, 4> four_types = {
    KERNPORT_BLAS_F32, KERNPORT_BLAS_F64, KERNPORT_BLAS_COMPLEX_F32, KERNPORT_BLAS_COMPLEX_F64};

[[nodiscard]] inline std::size_t index_of(kernport_blas_type type) {
  return static_cast<std::size_t>(std::ranges::find(four_types, type) - four_types.begin());
}

// Such as "dgemm" or "scnrm2".
[[nodiscard]] inline std::string fortran_name(kernport_blas_routine routine,
                                              kernport_blas_type type) {
  const std::size_t index = index_of(type);
  const std::string letter(1, "sdcz"[index]);
  const std::string real_letter = index < 2 ? "" : std::string(1, "sd"[index - 2]);
  const std::string name(rows[routine].name);
  switch (routine) {
    case KERNPORT_BLAS_NRM2:
    case KERNPORT_BLAS_ASUM: return real_letter + letter + name;
    case KERNPORT_BLAS_ROT: return letter + real_letter + name;
    case KERNPORT_BLAS_RSCAL: return letter + real_letter + "scal";
    case KERNPORT_BLAS_IAMAX: return "i" + letter + "amax";
    case KERNPORT_BLAS_DSDOT:
    case KERNPORT_BLAS_SDSDOT: return name;
    default: return letter + name;
  }
}

// Such as "Dgemm" or "DgemmStridedBatched".
[[nodiscard]] inline std::string capital_name(kernport_blas_routine routine,
                                              kernport_blas_type type) {
  const bool batched = routine == KERNPORT_BLAS_GEMM_BATCHED;
  std::string name =
      fortran_name(batched ? kernport_blas_routine{KERNPORT_BLAS_GEMM} : routine, type);
  name[0] = static_cast<char>(name[0] - 'a' + 'A');
  return batched ? name + "StridedBatched" : name;
}

// A library's function for each routine in the four types.
class Functions {
 public:
  // `symbol` gives a function's name, or "" for one that is not to be used.
  Functions(const sdk::Library& library,
            std::string (*symbol)(kernport_blas_routine, kernport_blas_type))
      : file_(library.location()) {
    for (kernport_blas_routine routine = 0; routine < std::size(rows); ++routine) {
      for (const kernport_blas_type type : four_types) {
        if ((rows[routine].types >> type & 1) == 0) continue;
        const std::string name = symbol(routine, type);
        if (!name.empty()) addresses_[routine][index_of(type)] = library.symbol(name.c_str());
      }
    }
  }

  [[nodiscard]] void* of(const Call& call) const {
    return addresses_[call.routine][index_of(call.type)];
  }

  // Offers those that it has of these types.
  [[nodiscard]] kernport_blas_library describe(const char* name,
                                               std::uint32_t types = KERNPORT_BLAS_FOUR) const {
    kernport_blas_library library = {.name = name, .file = file_.c_str()};
    for (std::size_t routine = 0; routine < std::size(rows); ++routine)
      for (const kernport_blas_type type : four_types)
        if (addresses_[routine][index_of(type)]) library.types[routine] |= 1U << type & types;
    return library;
  }

 private:
  std::string file_;
  void* addresses_[std::size(rows)][four_types.size()] = {};
};

// The arguments must have exactly the types of the function's parameters.
template <class Returned, class... Args>
Returned call_as(void* function, Args... args) {
  return reinterpret_cast<Returned (*)(Args...)>(function)(args...);
}

// A library crashes on a wrapped buffer that begins within a number, or loses the device.
[[nodiscard]] inline Result<> require_aligned(std::uint64_t start, std::int64_t bytes) {
  if (start % bytes == 0) return {};
  return sdk::fail(Status::bad_input, "an operand's buffer must begin on a multiple of " +
                                          std::to_string(bytes) + " bytes");
}

// A number as a library takes it: one or two of `Real`.
template <class Real>
[[nodiscard]] std::array<Real, 2> rounded(kernport_blas_number number) {
  return {static_cast<Real>(number.real), static_cast<Real>(number.imaginary)};
}

template <class Device, class Queue, Result<kernport_blas_library> (*open)(Device&),
          Result<> (*enqueue)(Device&, Queue&, const Call&)>
[[nodiscard]] sdk::Extension make_extension() {
  static constexpr kernport_blas_extension table{
      sizeof table,
      [](kernport_plugin_device* device, kernport_blas_library* out_library) {
        return sdk::describe(out_library, [&] { return open(sdk::object<Device>(device)); });
      },
      [](kernport_plugin_device* device, kernport_plugin_queue* queue, const Call* call) {
        return sdk::guard([&] {
          return enqueue(sdk::object<Device>(device), sdk::object<Queue>(queue), sdk::widen(*call));
        });
      }};
  return {KERNPORT_BLAS_EXTENSION, &table};
}

}  // namespace kernport::blas_forwarding

// In a switch on `call.routine`: a case that returns KERNPORT_INVOKE(arguments...), where the
// plugin's KERNPORT_PASS_kind(member) spells each parameter, after a comma.
#define KERNPORT_BLAS_PASS(name, kind, member) KERNPORT_PASS_##kind(member)
#define KERNPORT_BLAS_CASE(name, NAME, types, family, writes, ...) \
  case KERNPORT_BLAS_##NAME:                                       \
    return KERNPORT_INVOKE(KERNPORT_BLAS_EACH(KERNPORT_BLAS_PASS, __VA_ARGS__));
