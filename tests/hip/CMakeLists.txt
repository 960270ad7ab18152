if(NOT TARGET kernport_plugin_hip)
  return()
endif()

add_subdirectory(nvidia)
if(NOT KERNPORT_SANITIZE)  # only the heavy checks run these
  add_subdirectory(rocm)
endif()

find_package(Boost 1.74 QUIET COMPONENTS context)
if(NOT TARGET Boost::context)
  message(STATUS "kernport: no test HIP library, since Boost.Context was not found")
  return()
endif()
set(test_rocm ${PROJECT_BINARY_DIR}/tests/rocm)
add_subdirectory(library)

kernport_add_test(hip_test SOURCES conformance_test.cpp library_test.cpp plugin_test.cpp
                  LIBRARIES kernport_conformance kernport::sdk)
target_include_directories(hip_test PRIVATE ${PROJECT_SOURCE_DIR}/plugins/hip/driver/amd)
add_dependencies(hip_test kernport_plugin_hip kernport_test_hip_runtime kernport_test_hiprtc)
set_tests_properties(hip_test PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# Runs a program that tests every backend again, for `hip` on the test library.
function(run_on_test_library program filter)
  add_test(NAME hip_${program} COMMAND ${program} --gtest_filter=${filter})
  set_property(TEST hip_${program} PROPERTY LABELS heavy)
  set_property(TEST hip_${program} PROPERTY ENVIRONMENT ${ARGN} ROCM_PATH=${test_rocm}
               KERNPORT_REQUIRE_BACKENDS=hip KERNPORT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
endfunction()

# What is left out passes too, but takes most of the time.
run_on_test_library(plugins_test */hip)
run_on_test_library(kernels_random_test *_hip KERNPORT_TEST_SEEDS=17)
run_on_test_library(kernels_fused_test *hip KERNPORT_TEST_SEEDS=6)
run_on_test_library(kernels_expressions_test */hip:-Reductions.FindOneNaN*)
run_on_test_library(kernels_grids_test */hip:-*PastTwoBillionCells*)

run_features_on(hip ROCM_PATH=${test_rocm})
