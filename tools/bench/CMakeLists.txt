# Each workload becomes a string literal, so that the command needs no files.
foreach(path workloads/2d5pt workloads/3d7pt workloads/3d27pt workloads/3d25pt
             ../../examples/wave ../../examples/fdtd ../../examples/gray_scott
             ../../examples/transpose ../../examples/acoustic)
  cmake_path(GET path FILENAME workload)
  set(file ${path}.kern)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${workload}.kern.inc CONTENT "R\"kern(@text@)kern\"\n" @ONLY)
endforeach()

add_library(kernport_bench STATIC
  acoustic.cpp bench.cpp fused.cpp overheads.cpp report.cpp stencil.cpp transpose.cpp workloads.cpp)
target_include_directories(kernport_bench PUBLIC ..
                           PRIVATE ${PROJECT_SOURCE_DIR}/core ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kernport_bench PUBLIC kernport::core
                      PRIVATE kernport_fmt nlohmann_json::nlohmann_json)

# It reads /proc and glibc's heap, which sanitizers replace.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT KERNPORT_SANITIZE)
  add_executable(kernport-soak EXCLUDE_FROM_ALL soak.cpp)
  target_include_directories(kernport-soak PRIVATE ${PROJECT_SOURCE_DIR}/core)
  target_link_libraries(kernport-soak PRIVATE kernport::core kernport_fmt)
  add_dependencies(kernport-soak kernport_plugins)
endif()

if(TARGET kernport_plugin_cuda AND NOT KERNPORT_SANITIZE)
  add_executable(kernport-cuda-overhead cuda_overhead.cpp)
  target_link_libraries(kernport-cuda-overhead PRIVATE kernport::core kernport_cuda_driver)
  add_dependencies(kernport-cuda-overhead kernport_plugin_cuda)
endif()
