add_library(runtime_mock MODULE mock/plugin.cpp mock/work.cpp)
target_include_directories(runtime_mock PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(runtime_mock PRIVATE kernport_platform)
add_library(runtime_no_entry MODULE mock/no_entry.c)
set_target_properties(runtime_mock PROPERTIES OUTPUT_NAME kernport-mock)
set_target_properties(runtime_no_entry PROPERTIES OUTPUT_NAME no-entry)
set_target_properties(runtime_mock runtime_no_entry PROPERTIES
                      PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/mock)

kernport_add_test(runtime_test
  SOURCES cache_test.cpp device_test.cpp resources_test.cpp support_test.cpp
  LIBRARIES kernport::core kernport::sdk kernport_support)
kernport_add_test(runtime_work_test
  SOURCES copy_test.cpp graph_test.cpp queue_test.cpp
  LIBRARIES kernport::core kernport::sdk kernport_platform)
add_dependencies(runtime_test runtime_mock runtime_no_entry)
add_dependencies(runtime_work_test runtime_mock)

# These fork, and look into /proc. tests/windows has their counterparts.
if(NOT WIN32)
  foreach(probe probe trace_probe)
    add_executable(runtime_${probe} ${probe}.cpp)
    target_include_directories(runtime_${probe} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(runtime_${probe} PRIVATE kernport::core kernport_platform)
  endforeach()
  target_sources(runtime_test PRIVATE process_test.cpp trace_test.cpp)
  target_link_libraries(runtime_test PRIVATE nlohmann_json::nlohmann_json)
  add_dependencies(runtime_test runtime_probe runtime_trace_probe)
endif()
