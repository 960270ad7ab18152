add_executable(echo_arguments echo_arguments.cpp)
target_link_libraries(echo_arguments PRIVATE kernport_terminal)

kernport_add_test(windows_test SOURCES windows_test.cpp
                  LIBRARIES kernport::core kernport::sdk kernport_support)
add_dependencies(windows_test echo_arguments runtime_mock runtime_no_entry kernport_plugin_cpu)

if(NOT CMAKE_CROSSCOMPILING_EMULATOR)
  return()
endif()

# Under Wine, the cpu plugin's compiler is the one that built it.
add_executable(host_cc host_cc.cpp)
target_compile_definitions(host_cc PRIVATE HOST_COMPILER="${CMAKE_C_COMPILER}")
target_link_libraries(host_cc PRIVATE kernport_terminal)

kernport_add_pytest(windows_command_test WINE=${CMAKE_CROSSCOMPILING_EMULATOR})
