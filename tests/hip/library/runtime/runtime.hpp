// The test HIP runtime. It is as unforgiving as HIP's documentation lets it be: work runs only when
// something waits for it, the host cannot touch device memory, and one lock covers everything.
#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <string>

#include "exported.hpp"
#include "include/machine.hpp"

namespace kernport::test::hip {

// devices.cpp

struct Gpu {
  const char* name;
  std::string_view architecture;
  int wave_size;
  bool has_images;
  std::size_t memory;

  [[nodiscard]] std::string_view processor() const {
    return architecture.substr(0, architecture.find(':'));
  }
};

inline constexpr std::array<Gpu, 3> gpus{
    {{"Test GPU", "gfx90a:sramecc+:xnack-", 64, true, std::size_t{4} << 30},
     {"Test GPU with no samplers", "gfx942:sramecc+:xnack-", 64, false, std::size_t{1} << 30},
     {"Test GPU with narrow waves", "gfx1100", 32, true, std::size_t{1} << 30}}};
inline constexpr int compute_units = 2;
inline constexpr unsigned most_items = 1024;
inline constexpr unsigned shared_bytes = 64 << 10;

int current_device();

// Ends a call with this error, whose string is then the reason.
struct Refusal {
  hipError_t code;
  std::string reason;
};

inline void require(bool holds, const char* reason, hipError_t code = hipErrorInvalidValue) {
  if (!holds) throw Refusal{code, reason};
}

// The body of each of HIP's functions runs in this. hipErrorIllegalAddress and
// hipErrorLaunchFailure are for good.
hipError_t serve(const std::function<void()>& body);

// Whether KERNPORT_TEST_HIP_IGNORES names this wait, as if the plugin had left it out.
bool ignores(std::string_view wait);

// streams.cpp

using Work = std::function<void()>;

// Or adds it to the graph that the stream captures.
void enqueue(hipStream_t stream, Work work);
// For the functions that HIP runs at once on a capturing stream.
void require_no_capture(hipStream_t stream);

// graphs.cpp

// After all its other nodes.
void append(hipGraph_t graph, Work work);

// memory.cpp

// The bytes that lie at an address of HIP's or of the host's.
std::byte* bytes_at(const void* address, std::size_t size);
// What a pointer argument becomes. It must be into memory that this device reaches.
void* for_kernel(void* address, int device);
// Gives a module's variable an address on the current device, until `unmap`.
void* map_variable(void* bytes, std::size_t size);
void unmap(void* address);

// modules.cpp

Work make_launch(const hipKernelNodeParams& launch, bool cooperative = false);

// images.cpp

// The array's texels as rows, and in `out_texel_bytes` the size of one.
hipPitchedPtr rows_of(hipArray_t array, std::size_t& out_texel_bytes);
void sample(void* texture, const float* place, void* out_texel);
void paint(void* surface, kp_triple place, const void* texel, unsigned size);

// waves.cpp

struct Dispatch {
  const kp_kernel& kernel;
  const char* arguments;
  dim3 group_count;
  dim3 group_size;
  unsigned dynamic_shared_bytes;
  int wave_size;
  bool cooperative;
};

void run(const Dispatch& dispatch);

}  // namespace kernport::test::hip
