# Only the toolkit's headers are needed: its libraries are opened at run time.
find_path(KERNPORT_CUDA_INCLUDE_DIR nvrtc.h
          HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH
          PATHS /usr/local/cuda /opt/cuda
          PATH_SUFFIXES include)
if(NOT EXISTS "${KERNPORT_CUDA_INCLUDE_DIR}/cuda.h")
  message(STATUS "kernport: no cuda plugin, since the CUDA Toolkit's headers were not found (set CUDA_HOME)")
  return()
endif()

add_library(kernport_cuda_driver STATIC
  driver/api.cpp driver/binary.cpp driver/jit_link.cpp driver/nvrtc.cpp driver/packages.cpp
  driver/toolkit.cpp)
target_include_directories(kernport_cuda_driver SYSTEM PUBLIC ${KERNPORT_CUDA_INCLUDE_DIR})
target_include_directories(kernport_cuda_driver INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kernport_cuda_driver PUBLIC kernport_cuda_family)

kernport_add_plugin(cuda
  SOURCES plugin.cpp device.cpp compiler.cpp dialect.cpp buffer.cpp module.cpp
          kernel.cpp queue.cpp
          extensions/cooperative.cpp extensions/fill.cpp extensions/free_memory.cpp
          extensions/global.cpp extensions/graph.cpp extensions/host_call.cpp extensions/image.cpp
          extensions/kernel_attribute.cpp extensions/link.cpp extensions/managed.cpp
          extensions/native.cpp extensions/occupancy.cpp extensions/peer_copy.cpp
          extensions/persisting_cache.cpp extensions/pinned.cpp extensions/priority.cpp
          extensions/strided_copy.cpp extensions/timing.cpp
  LIBRARIES kernport_cuda_driver)

add_subdirectory(dnn)
kernport_add_blas(cuda blas/cublas.cpp)
