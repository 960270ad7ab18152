# kernport_add_plugin(NAME SOURCES file... [LIBRARIES target...])
#
# Makes the target kernport_plugin_NAME: the file kernport-NAME.so or .dll, in
# KERNPORT_PLUGIN_OUTPUT_DIRECTORY, which exports its entry and nothing else. A plugin with C++
# sources gets the SDK's helpers; one in C gets the headers alone.
function(kernport_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  set(target kernport_plugin_${name})
  add_library(${target} MODULE ${arg_SOURCES})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE kernport::headers ${arg_LIBRARIES})
  if(arg_SOURCES MATCHES "\\.(cc|cpp|cxx)(;|$)")
    target_link_libraries(${target} PRIVATE kernport::sdk)
  endif()
  set_target_properties(${target} PROPERTIES
                        PREFIX ""
                        OUTPUT_NAME kernport-${name}
                        LIBRARY_OUTPUT_DIRECTORY "${KERNPORT_PLUGIN_OUTPUT_DIRECTORY}"
                        C_VISIBILITY_PRESET hidden
                        CXX_VISIBILITY_PRESET hidden)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${target} PRIVATE
                        LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  endif()
endfunction()
