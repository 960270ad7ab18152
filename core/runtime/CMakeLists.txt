cmake_path(APPEND CMAKE_INSTALL_PREFIX ${plugin_directory} OUTPUT_VARIABLE installed_plugins)
set(KERNPORT_SYSTEM_PLUGIN_DIR ${installed_plugins}
    CACHE PATH "Where vendors install plugins. It is searched last.")

kernport_add_part(kernport_runtime
  attachment.cpp backend.cpp buffer.cpp build.cpp compiler.cpp device.cpp discovery.cpp epoch.cpp
  extensions.cpp host.cpp image.cpp in_flight.cpp kernel.cpp library_info.cpp memory.cpp module.cpp
  plugin_file.cpp plugin_table.cpp pool.cpp selection.cpp
  cache/cache.cpp cache/directory.cpp cache/entry.cpp cache/includes.cpp cache/key.cpp
  cache/notes.cpp)
target_include_directories(kernport_runtime SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(kernport_runtime PRIVATE Threads::Threads)
set_property(SOURCE discovery.cpp PROPERTY COMPILE_DEFINITIONS
             KERNPORT_SYSTEM_PLUGIN_DIR="${KERNPORT_SYSTEM_PLUGIN_DIR}")
set_property(SOURCE library_info.cpp PROPERTY COMPILE_DEFINITIONS
             KERNPORT_VERSION="${PROJECT_VERSION}")

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Plugins are never unloaded, and they keep pointers into libkernport.
  target_link_options(kernport PRIVATE LINKER:-z,nodelete)
endif()
add_subdirectory(work)
