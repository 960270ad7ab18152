# Only cuDNN's headers are needed: the library is opened on first use.
find_path(KERNPORT_CUDNN_INCLUDE_DIR cudnn_graph.h HINTS ${KERNPORT_CUDA_INCLUDE_DIR})
if(WIN32 OR NOT KERNPORT_CUDNN_INCLUDE_DIR
   OR NOT EXISTS ${KERNPORT_CUDA_INCLUDE_DIR}/crt/host_defines.h)
  message(STATUS "kernport: no dnn/1 on cuda, which needs Linux and the headers of cuDNN 9 and of the CUDA runtime (set KERNPORT_CUDNN_INCLUDE_DIR)")
  return()
endif()

target_sources(kernport_plugin_cuda PRIVATE
  convolution.cpp cudnn.cpp extension.cpp layers.cpp plan.cpp recurrence.cpp transformer.cpp)
target_include_directories(kernport_plugin_cuda PRIVATE
                           ${PROJECT_SOURCE_DIR}/plugins ${PROJECT_SOURCE_DIR}/libs/dnn/include)
target_include_directories(kernport_plugin_cuda SYSTEM PRIVATE ${KERNPORT_CUDNN_INCLUDE_DIR})
target_compile_definitions(kernport_plugin_cuda PRIVATE KERNPORT_WITH_DNN)
set_property(GLOBAL PROPERTY KERNPORT_WITH_CUDNN ON)
