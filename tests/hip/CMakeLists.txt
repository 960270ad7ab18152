if(NOT TARGET kernport_plugin_hip)
  return()
endif()

add_subdirectory(nvidia)

find_package(Boost 1.74 QUIET COMPONENTS context)
if(NOT TARGET Boost::context)
  message(STATUS "kernport: no test HIP library, since Boost.Context was not found")
  return()
endif()
set(test_rocm ${PROJECT_BINARY_DIR}/tests/rocm)
add_subdirectory(library)
