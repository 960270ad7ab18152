// Runs a BLAS call on the caller's host memory, through libkernport_blas on the selected backend.
#pragma once

#include "blas/call.hpp"

namespace kernport::blas::shim {

// The operands of `call` have only their steps.
struct HostCall {
  Call call;
  const void *x, *y, *a, *b, *c, *result;
};

// Waits for the work. A failure is printed once and counted, and leaves the operands as they were.
// At exit, the file that KERNPORT_BLAS_COUNTS names gets a line for each symbol: its calls, those
// that failed, and how many reached the plugin and generated kernels. With
// KERNPORT_BLAS_GENERATED set, no library is used.
void run(const char* symbol, HostCall& host);

}  // namespace kernport::blas::shim
