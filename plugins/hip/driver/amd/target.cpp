// AMD's architectures, and how hiprtc is made to compile exactly for them.
#include <fmt/core.h>

#include "driver/platform.hpp"

namespace kernport::hip {
namespace {

constexpr const char* default_architecture = "gfx90a";

// hiprtc's defaults are the exact ones but for contraction and, in older releases, the square root
// of an f32. That of an f64, rounded again, is correctly rounded.
constexpr const char* exact_helpers = R"(template <class T, int N>
__device__ inline void kp_stream(T* to, kp_vector<T, N> vector) {
  typedef T Native __attribute__((vector_size(sizeof vector)));
  __builtin_nontemporal_store(__builtin_bit_cast(Native, vector), (Native*)to);
}

__device__ inline float kp_from_half(unsigned short half) { return __builtin_bit_cast(_Float16, half); }

__device__ inline unsigned short kp_to_half(float single) {
  return __builtin_bit_cast(unsigned short, (_Float16)single);
}

#if __clang_major__ < 18
__device__ inline float kp_sqrt(float x) { return (float)sqrt((double)x); }
#else
__device__ inline float kp_sqrt(float x) { return sqrtf(x); }
#endif

// __launch_bounds__ wants to know how many waves, at most 8, each of a unit's 4 SIMDs must hold.
constexpr int kp_resident(int items, int groups) {
  const int waves = (groups * ((items + kp_wave_size - 1) / kp_wave_size) + 3) / 4;
  return waves < 1 ? 1 : waves > 8 ? 8 : waves;
}

)";

// Such as "gfx90a" and "gfx1100", each with any number of features such as ":xnack-".
bool is_well_formed(std::string_view processor, std::string_view features) {
  const auto is_made_of = [](std::string_view text, std::string_view letters) {
    return text.find_first_not_of(letters) == std::string_view::npos;
  };
  return processor.starts_with("gfx") && (processor.size() == 6 || processor.size() == 7) &&
         is_made_of(processor.substr(3), "0123456789abcdef") &&
         is_made_of(features, ":+-abcdefghijklmnopqrstuvwxyz");
}

}  // namespace

Result<Target> target_named(const std::string& architecture) {
  const std::string name = architecture.empty() ? default_architecture : architecture;
  const std::string processor = name.substr(0, name.find(':'));
  if (!is_well_formed(processor, name.substr(processor.size()))) {
    return sdk::fail(Status::bad_input,
                     fmt::format("'{}' is not a HIP architecture, such as gfx90a", name));
  }
  const bool is_gfx10_or_later = processor.size() == 7;
  return Target{.architecture = name,
                .wave_size = is_gfx10_or_later ? 32U : 64U,
                .options = {"--offload-arch=" + name, "-O3", "-std=c++17", "-ffp-contract=off"},
                .helpers = exact_helpers};
}

// A kernel may use all of it without asking.
std::uint32_t max_shared_memory_bytes(int) { return 0; }

}  // namespace kernport::hip
