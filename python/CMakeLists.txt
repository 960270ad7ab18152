# The Python package. `pip install .` builds it through pyproject.toml. With KERNPORT_PYTHON it is
# laid out in build/python instead, where its Python files are links to these.
set(KERNPORT_PYTHON "" CACHE FILEPATH "A Python with nanobind, to build the package for")
if(NOT SKBUILD)
  if(NOT KERNPORT_PYTHON)
    return()
  endif()
  set(Python_EXECUTABLE ${KERNPORT_PYTHON})
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(kernport_python NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS NB_DOMAIN kernport ${sources})
target_link_libraries(kernport_python PRIVATE kernport)
add_dependencies(kernport_python kernport_command)
# nanobind's own sources are not ours to lint.
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM targets kernport_python)
set_target_properties(${targets} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
foreach(target IN LISTS targets)
  target_compile_options(${target} PRIVATE -w)
endforeach()

set(package ${CMAKE_CURRENT_BINARY_DIR}/kernport)
set_target_properties(kernport_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                      INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR})
if(SKBUILD)
  install(TARGETS kernport_python DESTINATION .)
  return()
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS kernport/*)
list(FILTER entries EXCLUDE REGEX "/__pycache__$")
foreach(entry IN LISTS entries ITEMS ${PROJECT_BINARY_DIR}/bin)
  cmake_path(GET entry FILENAME name)
  file(CREATE_LINK ${entry} ${package}/${name} SYMBOLIC)
endforeach()
