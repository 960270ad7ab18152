kernport_add_test(blas_test SOURCES refusals_test.cpp routines_test.cpp queues_test.cpp
                                    long_vectors_test.cpp
                  LIBRARIES kernport_test_support kernport::blas)

# netlib's programs are not built with sanitizers, so they could not load such a library.
if(KERNPORT_SANITIZE)
  return()
endif()

# Fortran's BLAS over the selected backend.
set(blas ${PROJECT_SOURCE_DIR}/libs/blas)
add_library(kernport_blas_shim SHARED shim/staging.cpp shim/symbols.cpp
                                      ${blas}/call.cpp ${blas}/extent.cpp)
target_include_directories(kernport_blas_shim PRIVATE ${PROJECT_SOURCE_DIR}/libs)
target_link_libraries(kernport_blas_shim PRIVATE kernport::blas)
target_compile_options(kernport_blas_shim PRIVATE -Og)

if(KERNPORT_EXAMPLES)
  kernport_add_pytest(blas_programs_test
                      KERNPORT_BLAS_SHIM=$<TARGET_FILE:kernport_blas_shim>
                      KERNPORT_BLAS_EXAMPLE=$<TARGET_FILE:example_blas_solver>)
endif()
