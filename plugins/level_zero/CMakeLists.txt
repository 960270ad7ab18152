if(WIN32)
  message(STATUS "kernport: no level_zero plugin, which is for Linux only")
  return()
endif()

# Only the header is needed: the loader and the compilers are found at run time.
find_path(KERNPORT_LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h)
if(NOT KERNPORT_LEVEL_ZERO_INCLUDE_DIR)
  message(STATUS "kernport: no level_zero plugin, since level_zero/ze_api.h was not found")
  return()
endif()

kernport_add_plugin(level_zero
  SOURCES plugin.cpp device.cpp compiler.cpp buffer.cpp module.cpp kernel.cpp queue.cpp
          extensions/fill.cpp extensions/graph.cpp extensions/host_call.cpp extensions/managed.cpp
          extensions/native.cpp extensions/pinned.cpp extensions/priority.cpp
          extensions/strided_copy.cpp extensions/timing.cpp
          driver/api.cpp driver/clang.cpp driver/ocloc.cpp driver/signals.cpp driver/spirv.cpp
  LIBRARIES kernport_opencl_c Threads::Threads)
target_include_directories(kernport_plugin_level_zero SYSTEM PRIVATE
                           ${KERNPORT_LEVEL_ZERO_INCLUDE_DIR})
