# Libraries on core's public API. Each is libkernport_NAME, and kernport::NAME in CMake.

# From the current folder's sources and its `include`.
function(kernport_add_library name)
  set(target kernport_${name})
  string(TOUPPER ${name} upper)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} SHARED ${sources})
  add_library(kernport::${name} ALIAS ${target})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/libs)
  target_compile_definitions(${target} PRIVATE KERNPORT_BUILDING_${upper})
  target_link_libraries(${target} PUBLIC kernport PRIVATE kernport_fmt)
  set_target_properties(${target} PROPERTIES PREFIX lib VERSION ${PROJECT_VERSION} SOVERSION 1
                        EXPORT_NAME ${name})
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${target} PRIVATE
                        LINKER:--version-script=${PROJECT_SOURCE_DIR}/core/exports.map)
  endif()
  set_property(GLOBAL APPEND PROPERTY kernport_libraries ${name})
endfunction()

add_subdirectory(blas)
add_subdirectory(dnn)
add_subdirectory(lbm)
add_subdirectory(mpi)
