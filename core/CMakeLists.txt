# libkernport. Each part is an object library, which its unit tests link directly.
add_library(kernport_headers INTERFACE)
add_library(kernport::headers ALIAS kernport_headers)
target_include_directories(kernport_headers INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
# These two are for C++, and a project in C needs neither.
target_link_libraries(kernport_headers INTERFACE $<BUILD_INTERFACE:tl::expected>
                      $<INSTALL_INTERFACE:$<TARGET_NAME_IF_EXISTS:tl::expected>>)
target_compile_features(kernport_headers INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)

# The other arguments are patterns for its sources.
function(kernport_add_part name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/core)
  target_compile_definitions(${name} PRIVATE KERNPORT_BUILDING_CORE)
  target_link_libraries(${name} PUBLIC kernport_headers kernport_fmt kernport_platform)
  target_link_libraries(kernport PRIVATE ${name})
endfunction()

add_library(kernport SHARED)
add_library(kernport::core ALIAS kernport)
target_link_libraries(kernport PUBLIC kernport_headers)
set_target_properties(kernport PROPERTIES PREFIX lib VERSION ${PROJECT_VERSION} SOVERSION 1)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Hidden visibility alone still exports the standard library's templates.
  target_link_options(kernport PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

add_subdirectory(support)
add_subdirectory(runtime)
add_subdirectory(codegen)
add_subdirectory(grid)
