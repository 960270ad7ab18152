# Each file of kernel text becomes a string literal.
foreach(part vectors wide_dots matrices rotations solves)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS text/${part}.kern)
  file(READ text/${part}.kern text)
  file(CONFIGURE OUTPUT ${part}.kern.inc CONTENT "R\"kern(@text@)kern\"\n" @ONLY)
endforeach()

kernport_add_library(blas)
target_include_directories(kernport_blas PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(KERNPORT_EXAMPLES AND TARGET kernport_plugin_cuda AND NOT KERNPORT_SANITIZE)
  add_executable(kernport-cublas-gemm measure/cublas_gemm.cpp)
  target_link_libraries(kernport-cublas-gemm PRIVATE kernport::blas kernport::sdk)
  target_compile_options(kernport-cublas-gemm PRIVATE ${quick_to_build})
  add_dependencies(kernport-cublas-gemm kernport_plugin_cuda)
endif()
