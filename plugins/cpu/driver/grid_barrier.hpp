// The text of <kernport/grid_barrier.h>, which kernels include.
#pragma once

namespace kernport::cpu {

// state[0] counts the groups that have arrived, and state[1] the times that all have.
inline constexpr const char* grid_barrier_header = R"(#ifndef KERNPORT_GRID_BARRIER_H
#define KERNPORT_GRID_BARRIER_H

#ifdef _WIN32
__declspec(dllimport) int __stdcall SwitchToThread(void);
#define kernport_yield SwitchToThread
#else
#include <sched.h>
#define kernport_yield sched_yield
#endif

static __inline__ void kernport_wait_for_groups(unsigned* state, const unsigned* count) {
  const unsigned round = __atomic_load_n(&state[1], __ATOMIC_ACQUIRE);
  if (__atomic_add_fetch(&state[0], 1, __ATOMIC_ACQ_REL) == count[0] * count[1] * count[2]) {
    __atomic_store_n(&state[0], 0, __ATOMIC_RELAXED);
    __atomic_store_n(&state[1], round + 1, __ATOMIC_RELEASE);
  }
  while (__atomic_load_n(&state[1], __ATOMIC_ACQUIRE) == round) kernport_yield();
}

#define kernport_grid_barrier(state) kernport_wait_for_groups(state, group_count)

#endif
)";

}  // namespace kernport::cpu
