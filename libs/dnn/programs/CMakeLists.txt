# Their time goes to the vendors' kernels, so neither is worth optimising.
add_compile_options(${quick_to_build})

add_executable(example_convnet convnet.cpp)
target_link_libraries(example_convnet PRIVATE kernport::dnn)
set_target_properties(example_convnet PROPERTIES OUTPUT_NAME convnet
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
add_dependencies(example_convnet kernport_plugin_cpu)

get_property(with_cudnn GLOBAL PROPERTY KERNPORT_WITH_CUDNN)
if(with_cudnn AND NOT KERNPORT_SANITIZE)
  add_executable(kernport-dnn-bench dnn_bench.cpp)
  target_include_directories(kernport-dnn-bench SYSTEM PRIVATE ${KERNPORT_CUDNN_INCLUDE_DIR}
                             ${KERNPORT_CUDA_INCLUDE_DIR})
  target_link_libraries(kernport-dnn-bench PRIVATE kernport::dnn ${CMAKE_DL_LIBS})
  add_dependencies(kernport-dnn-bench kernport_plugin_cuda)
endif()
