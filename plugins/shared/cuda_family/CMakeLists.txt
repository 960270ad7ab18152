# What the cuda and hip plugins have in common: HIP follows CUDA's language, and much of its API.
add_library(kernport_cuda_family STATIC EXCLUDE_FROM_ALL
  binary.cpp dialect.cpp headers.cpp parameters.cpp)
target_include_directories(kernport_cuda_family PUBLIC ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(kernport_cuda_family PUBLIC kernport::sdk)
