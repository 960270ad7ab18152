# The hip plugin's source, built for HIP's NVIDIA platform so that it can run on an NVIDIA GPU. It is
# made only when it is asked for, and is never installed.
find_path(KERNPORT_HIP_NVIDIA_INCLUDE_DIR hip/nvidia_detail/nvidia_hip_runtime_api.h)
if(NOT KERNPORT_HIP_NVIDIA_INCLUDE_DIR OR NOT TARGET kernport_plugin_cuda)
  return()
endif()
cmake_path(GET KERNPORT_CUDA_INCLUDE_DIR PARENT_PATH CUDAToolkit_ROOT)
find_package(CUDAToolkit 13 QUIET)
if(NOT CUDAToolkit_FOUND)
  return()
endif()

add_library(kernport_hip_nvidia INTERFACE)
target_include_directories(kernport_hip_nvidia SYSTEM INTERFACE ${KERNPORT_HIP_NVIDIA_INCLUDE_DIR})
target_link_libraries(kernport_hip_nvidia INTERFACE CUDA::toolkit)

set(KERNPORT_PLUGIN_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/hip-on-nvidia)
add_hip_plugin(hip_nvidia ${CMAKE_CURRENT_SOURCE_DIR} SOURCES platform.cpp
               LIBRARIES kernport_hip_nvidia)
target_link_libraries(kernport_plugin_hip_nvidia PRIVATE CUDA::cudart_static CUDA::cuda_driver)
target_link_libraries(kernport_hip_nvidia_compiler PRIVATE CUDA::nvrtc)
set_target_properties(kernport_plugin_hip_nvidia kernport_hip_nvidia_compiler PROPERTIES
                      EXCLUDE_FROM_ALL ON)
# The driver's library that it was linked with is a stub.
set_target_properties(kernport_plugin_hip_nvidia PROPERTIES SKIP_BUILD_RPATH ON)
