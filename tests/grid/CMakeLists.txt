kernport_add_test(grid_test
  SOURCES ahead_of_time_test.cpp demanding_test.cpp overlap_test.cpp time_loop_test.cpp
  LIBRARIES kernport_test_harness)
kernport_add_test(grid_schedules_test
  SOURCES fusing_test.cpp search_test.cpp tuning_test.cpp
          ${PROJECT_SOURCE_DIR}/core/grid/tune/search.cpp
  LIBRARIES kernport_test_harness)
target_include_directories(grid_schedules_test PRIVATE ${PROJECT_SOURCE_DIR}/core)
set_tests_properties(grid_test grid_schedules_test PROPERTIES
                     ENVIRONMENT_MODIFICATION POCL_WORK_GROUP_SPECIALIZATION=set:0)
kernport_defer_opencl(grid_test)
