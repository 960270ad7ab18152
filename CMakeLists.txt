cmake_minimum_required(VERSION 3.22)
project(kernport VERSION 0.1.0 DESCRIPTION "A portable runtime for stencil and array kernels"
        LANGUAGES C CXX)

option(KERNPORT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KERNPORT_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(platform)
add_subdirectory(core)
add_subdirectory(sdk)
add_subdirectory(plugins)
add_subdirectory(tools)
include(cmake/add_kernels.cmake)
include(cmake/install.cmake)
if(KERNPORT_EXAMPLES)
  add_subdirectory(examples)
endif()
if(KERNPORT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
