file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kernport_command ${sources})
add_executable(kernport::command ALIAS kernport_command)
set_target_properties(kernport_command PROPERTIES OUTPUT_NAME kernport)
target_link_libraries(kernport_command PRIVATE
  kernport::core kernport_bench kernport_conformance kernport_support kernport_terminal
  CLI11::CLI11 nlohmann_json::nlohmann_json)

# It loads libkernport_mpi only when a launcher has started several ranks.
target_include_directories(kernport_command PRIVATE ${PROJECT_SOURCE_DIR}/libs/mpi/include)
if(TARGET kernport_mpi)
  add_dependencies(kernport_command kernport_mpi)
endif()

# Optimising the parsing of a few flags takes far longer than it saves.
set_source_files_properties(main.cpp devices.cpp cache.cpp PROPERTIES
                            COMPILE_OPTIONS ${quick_to_build})

# The command is of no use without the plugins, though it links none.
add_dependencies(kernport_command kernport_plugins)
