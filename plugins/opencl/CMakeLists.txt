# Only the headers are needed: the ICD loader is opened at run time.
find_path(KERNPORT_OPENCL_INCLUDE_DIR CL/cl.h)
if(NOT KERNPORT_OPENCL_INCLUDE_DIR)
  message(STATUS "kernport: no opencl plugin, since CL/cl.h was not found")
  return()
endif()

kernport_add_plugin(opencl
  SOURCES plugin.cpp device.cpp compiler.cpp buffer.cpp module.cpp kernel.cpp queue.cpp
          extensions/borrow.cpp extensions/fill.cpp extensions/free_memory.cpp
          extensions/host_call.cpp extensions/image.cpp extensions/link.cpp extensions/managed.cpp
          extensions/native.cpp extensions/pinned.cpp extensions/priority.cpp
          extensions/strided_copy.cpp extensions/timing.cpp
          driver/api.cpp driver/installed.cpp driver/package.cpp driver/program.cpp
  LIBRARIES kernport_opencl_c Threads::Threads)
target_include_directories(kernport_plugin_opencl SYSTEM PRIVATE
                           ${KERNPORT_OPENCL_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
kernport_add_blas(opencl blas/clblast.cpp)
