add_library(kernport_test_harness STATIC harness.cpp table.cpp trial.cpp)
target_link_libraries(kernport_test_harness PUBLIC kernport_test_support kernport_test_reference)
target_compile_options(kernport_test_harness PRIVATE ${quick_to_build})

# Programs of about equal length, for CTest to run side by side.
kernport_add_test(kernels_random_test SOURCES random_test.cpp LIBRARIES kernport_test_harness)
kernport_add_test(kernels_fused_test SOURCES fused_test.cpp LIBRARIES kernport_test_harness)
kernport_add_test(kernels_expressions_test
  SOURCES language_test.cpp operators_test.cpp reductions_test.cpp
  LIBRARIES kernport_test_harness)
kernport_add_test(kernels_grids_test
  SOURCES arrays_test.cpp boundaries_test.cpp faults_test.cpp stencils_test.cpp
  LIBRARIES kernport_test_harness)

# Otherwise PoCL compiles each kernel a second time, for its group size. The grids keep its default.
set_tests_properties(kernels_random_test kernels_fused_test kernels_expressions_test PROPERTIES
                     ENVIRONMENT_MODIFICATION POCL_WORK_GROUP_SPECIALIZATION=set:0)
# Its optimiser spends up to half a minute on a sweep with boundary rules.
set_property(TEST kernels_fused_test APPEND PROPERTY
             ENVIRONMENT_MODIFICATION POCL_EXTRA_BUILD_FLAGS=set:-cl-opt-disable)

kernport_defer_opencl(kernels_random_test kernels_fused_test kernels_expressions_test
                      kernels_grids_test)

if(TARGET kernport_plugin_opencl AND NOT WIN32)
  kernport_add_test(kernels_oclgrind_test SOURCES oclgrind_test.cpp LIBRARIES kernport_test_harness)
  add_dependencies(kernels_oclgrind_test kernport_plugin_opencl)
endif()
