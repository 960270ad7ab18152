/* The manual's fragments of C, each as a function of the names that it uses. */
#pragma once

#include <kernport/kernport.h>

#ifdef __cplusplus
extern "C" {
#endif

void simulate_in_c(const char* text, float* u);
void fill_a_slice_in_c(kernport_queue* queue, kernport_simulation* sim, const int64_t* shape);
void axpy_in_c(kernport_queue* queue, int64_t n, kernport_buffer* x, kernport_buffer* y);

#ifdef __cplusplus
}
#endif
