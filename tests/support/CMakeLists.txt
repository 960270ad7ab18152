# The fixture that runs a test on each backend.
add_library(kernport_test_support STATIC backends.cpp)
target_include_directories(kernport_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(kernport_test_support PUBLIC kernport::core GTest::gtest)

# The reference interpreter, and random programs and inputs for it to judge.
add_library(kernport_test_reference STATIC
  random/expressions.cpp
  random/inputs.cpp
  random/programs.cpp
  random/tiling.cpp
  reference/coverage.cpp
  reference/functions.cpp
  reference/interpreter.cpp
  reference/noise.cpp
  reference/number.cpp
  reference/operations.cpp)
target_include_directories(kernport_test_reference PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(kernport_test_reference PUBLIC kernport_ir kernport_language)
# It visits every cell, which is too slow without optimisation.
target_compile_options(kernport_test_reference PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)

kernport_add_test(reference_test SOURCES reference_test.cpp LIBRARIES kernport_test_reference)
