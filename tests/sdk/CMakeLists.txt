kernport_add_pytest(sdk_test KERNPORT_BUILD_DIR=${PROJECT_BINARY_DIR}
                    CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})

# The test builds the template outside the tree. Here it meets this tree's warnings and clang-tidy.
file(GLOB template ${PROJECT_SOURCE_DIR}/sdk/template/*.c)
add_library(sdk_template OBJECT ${template})
target_link_libraries(sdk_template PRIVATE kernport::headers)
target_compile_definitions(sdk_template PRIVATE _GNU_SOURCE)

# kernport_add_kernels() in the build tree. NumPy gives the figures.
if(TARGET plate)
  add_test(NAME example_embedded COMMAND plate)
  set_tests_properties(example_embedded PROPERTIES ENVIRONMENT KERNPORT_COMPILE=0
                       PASS_REGULAR_EXPRESSION "^centre 3.9640, heat 1000.0, on cpu\n$")
endif()
