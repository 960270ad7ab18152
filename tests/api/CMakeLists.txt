kernport_add_test(api_test
                  SOURCES arrays_test.cpp bench_test.cpp builder/expressions_test.cpp
                          builder/programs_test.cpp builder/refusals_test.cpp
                          builder/values_test.cpp launcher_test.cpp
                          runtime_test.cpp programs_test.cpp shapes_test.cpp simulation_test.cpp
                  LIBRARIES kernport_test_support kernport_bench nlohmann_json::nlohmann_json)
target_include_directories(api_test PRIVATE ${PROJECT_SOURCE_DIR}/core)
set_tests_properties(api_test PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
kernport_defer_opencl(api_test)

# A program that is its own test. What it prints must be all of `output`, a regular expression.
function(add_program_test target output)
  add_test(NAME ${target} COMMAND ${target})
  set_tests_properties(${target} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}\n$"
                       ENVIRONMENT KERNPORT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
endfunction()

add_executable(c_api_test c_api_test.c)
target_link_libraries(c_api_test PRIVATE kernport::core)
add_program_test(c_api_test "passed")

if(KERNPORT_EXAMPLES)
  # NumPy gives the first figures, and the stencil's Fourier symbol the last.
  add_program_test(example_heat_c "centre 3.9640, heat 1000.0")
  add_program_test(example_heat_cpp "centre 3.9640, heat 1000.0")
  add_program_test(example_builder_cpp "16 cells: error 1.7e-07\n32 cells: error 7.0e-10")
endif()
