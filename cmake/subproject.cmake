# For a project that takes kernport in with FetchContent or add_subdirectory.

# A program that links the library finds its plugins built.
add_dependencies(kernport kernport_plugins)

# The other parts are built if that project names them.
if(NOT KERNPORT_INSTALL)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
