/* What the C fragments of the manual need around them. */
#include "docs/c_fragments.h"

#include <kernport/blas.h>
#include <stdio.h>

void simulate_in_c(const char* text, float* u) {
#include "library/c.c"
}

void fill_a_slice_in_c(kernport_queue* queue, kernport_simulation* sim, const int64_t* shape) {
#include "arrays/c.c"
}

void axpy_in_c(kernport_queue* queue, int64_t n, kernport_buffer* x, kernport_buffer* y) {
#include "blas/blas.c"
}
