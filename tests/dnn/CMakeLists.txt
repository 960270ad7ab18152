if(WIN32)
  return()  # no plugin has dnn/1 there
endif()

kernport_add_test(dnn_test
  SOURCES context_test.cpp fixture.cpp layers_test.cpp reference.cpp refusals_test.cpp
          sequences_test.cpp tensors_test.cpp
  LIBRARIES kernport_test_support kernport::dnn)
add_dependencies(dnn_test kernport_plugin_cpu)

if(KERNPORT_EXAMPLES)
  # It has the one function by which the plugin tells that it is of the wrong version.
  add_library(ancient_onednn MODULE ancient_onednn.c)
  set_target_properties(ancient_onednn PROPERTIES
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  kernport_add_pytest(dnn_programs_test
                      KERNPORT_CONVNET=$<TARGET_FILE:example_convnet>
                      KERNPORT_ANCIENT_ONEDNN=$<TARGET_FILE:ancient_onednn>)
endif()
