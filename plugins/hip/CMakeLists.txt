# Nothing of ROCm's is needed to build it: driver/amd declares what is opened at run time.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(STATUS "kernport: no hip plugin, which is for Linux only")
  return()
endif()

# add_hip_plugin(NAME PLATFORM_DIRECTORY SOURCES file... [LIBRARIES target...])
#
# Builds the plugin for one of HIP's platforms, and beside it the program that it compiles with.
# The directory holds the platform's hip_api.hpp, and the sources implement driver/platform.hpp.
function(add_hip_plugin name platform)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;LIBRARIES")
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(sources
    plugin.cpp device.cpp compiler.cpp dialect.cpp buffer.cpp module.cpp kernel.cpp queue.cpp
    driver/api.cpp driver/child.cpp
    extensions/cooperative.cpp extensions/fill.cpp extensions/free_memory.cpp
    extensions/global.cpp extensions/graph.cpp extensions/host_call.cpp extensions/image.cpp
    extensions/kernel_attribute.cpp extensions/managed.cpp
    extensions/native.cpp extensions/occupancy.cpp
    extensions/peer_copy.cpp extensions/pinned.cpp extensions/priority.cpp
    extensions/strided_copy.cpp extensions/timing.cpp)
  list(TRANSFORM sources PREPEND ${here}/)
  kernport_add_plugin(${name} SOURCES ${sources} ${arg_SOURCES})

  add_executable(kernport_${name}_compiler ${here}/hiprtc/main.cpp)
  add_dependencies(kernport_plugin_${name} kernport_${name}_compiler)
  set_target_properties(kernport_plugin_${name} PROPERTIES OUTPUT_NAME kernport-hip)
  set_target_properties(kernport_${name}_compiler PROPERTIES
                        OUTPUT_NAME kernport-hiprtc
                        RUNTIME_OUTPUT_DIRECTORY ${KERNPORT_PLUGIN_OUTPUT_DIRECTORY})
  foreach(target kernport_plugin_${name} kernport_${name}_compiler)
    target_include_directories(${target} PRIVATE ${here} ${platform})
    target_link_libraries(${target} PRIVATE
                          kernport_cuda_family nlohmann_json::nlohmann_json ${arg_LIBRARIES})
  endforeach()
endfunction()

add_hip_plugin(hip ${CMAKE_CURRENT_SOURCE_DIR}/driver/amd
  SOURCES driver/amd/code_object.cpp driver/amd/installation.cpp driver/amd/target.cpp)

# A hiprtc may need a newer C++ library than the system's, and can load it only if none is loaded.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ KERNPORT_HAS_STATIC_LIBSTDCXX)
if(KERNPORT_HAS_STATIC_LIBSTDCXX AND NOT KERNPORT_SANITIZE)
  target_link_options(kernport_hip_compiler PRIVATE -static-libstdc++ -static-libgcc)
endif()
