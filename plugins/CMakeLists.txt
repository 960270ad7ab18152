add_subdirectory(shared/blas)
add_subdirectory(shared/cuda_family)
add_subdirectory(shared/opencl_c)

add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(hip)
add_subdirectory(level_zero)
add_subdirectory(opencl)
