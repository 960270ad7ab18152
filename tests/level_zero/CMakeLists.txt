if(NOT TARGET kernport_plugin_level_zero OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux"
   OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/level_zero)
add_library(ze_test_driver SHARED
  driver/built_ins.cpp driver/devices.cpp driver/lists.cpp driver/memory.cpp driver/modules.cpp
  driver/stream.cpp driver/tables.cpp driver/translate.cpp driver/work_items.cpp)
target_include_directories(ze_test_driver SYSTEM PUBLIC ${KERNPORT_LEVEL_ZERO_INCLUDE_DIR})
target_link_libraries(ze_test_driver PRIVATE kernport::sdk ${CMAKE_DL_LIBS})
# It switches stacks, which sanitizers cannot follow.
target_compile_options(ze_test_driver PRIVATE -O1 -fno-sanitize=all)

set(on_test_driver ZE_ENABLE_ALT_DRIVERS=$<TARGET_FILE:ze_test_driver>
                   ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1)

kernport_add_test(level_zero_test SOURCES kernels_test.cpp order_test.cpp resources_test.cpp
                  LIBRARIES kernport_test_support kernport::sdk)
target_include_directories(level_zero_test SYSTEM PRIVATE ${KERNPORT_LEVEL_ZERO_INCLUDE_DIR})
add_dependencies(level_zero_test ze_test_driver kernport_plugin_level_zero)
set_property(TEST level_zero_test APPEND PROPERTY ENVIRONMENT ${on_test_driver})

# The tests that every backend must pass. test_devices.py runs the conformance suite.
foreach(program conformance_test plugins_test grid_test
                kernels_expressions_test kernels_fused_test kernels_grids_test kernels_random_test)
  set(name level_zero_${program})
  add_test(NAME ${name} COMMAND ${program} --gtest_filter=*level_zero:-*PassTheSuite*
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_property(TEST ${name} PROPERTY LABELS heavy)
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${on_test_driver}
               KERNPORT_REQUIRE_BACKENDS=level_zero
               KERNPORT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
endforeach()

run_features_on(level_zero ${on_test_driver})

if(KERNPORT_SANITIZE)  # only the heavy checks run the rest
  return()
endif()

# The plugin once more, with waits that can be removed.
get_target_property(sources kernport_plugin_level_zero SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/plugins/level_zero/)
set(KERNPORT_PLUGIN_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/removable_waits)
kernport_add_plugin(removable_waits SOURCES ${sources} LIBRARIES kernport_opencl_c Threads::Threads)
set_target_properties(kernport_plugin_removable_waits PROPERTIES OUTPUT_NAME kernport-level_zero
                      EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(kernport_plugin_removable_waits BEFORE PRIVATE
                           ${PROJECT_SOURCE_DIR}/plugins/level_zero)
target_include_directories(kernport_plugin_removable_waits SYSTEM PRIVATE
                           ${KERNPORT_LEVEL_ZERO_INCLUDE_DIR})
target_compile_options(kernport_plugin_removable_waits PRIVATE
                       -O0 -include ${CMAKE_CURRENT_SOURCE_DIR}/removable_waits.hpp)

kernport_add_pytest(level_zero_from_outside ${on_test_driver}
                    LEVEL_ZERO_TEST=$<TARGET_FILE:level_zero_test>
                    REMOVABLE_WAITS=${KERNPORT_PLUGIN_OUTPUT_DIRECTORY})
set_tests_properties(level_zero_from_outside PROPERTIES LABELS heavy COST 60)
