# OpenCL C, which is the language of the opencl and level_zero plugins.
add_library(kernport_opencl_c STATIC EXCLUDE_FROM_ALL dialect.cpp includes.cpp source.cpp)
target_include_directories(kernport_opencl_c PUBLIC ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(kernport_opencl_c PUBLIC kernport::sdk)
