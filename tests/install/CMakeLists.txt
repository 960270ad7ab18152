set(settings KERNPORT_BUILD_DIR=${PROJECT_BINARY_DIR}
             CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
kernport_add_pytest(install_test ${settings} ARGUMENTS test_plugins.py)
# These pack the whole tree, and compile projects in C++, one of them with libkernport.
kernport_add_pytest(install_projects_test ${settings} ARGUMENTS --ignore=test_plugins.py)
set_tests_properties(install_projects_test PROPERTIES LABELS heavy COST 100)

# The test builds the template outside the tree. Here it meets this tree's warnings and clang-tidy.
file(GLOB template ${PROJECT_SOURCE_DIR}/sdk/template/*.c)
add_library(sdk_template OBJECT ${template})
target_link_libraries(sdk_template PRIVATE kernport::headers)
target_compile_definitions(sdk_template PRIVATE _GNU_SOURCE)

# kernport_add_kernels() in the build tree. NumPy gives the figures.
if(TARGET plate)
  list(TRANSFORM PLATE_BACKENDS REPLACE :.* "" OUTPUT_VARIABLE embedded)
  list(JOIN embedded | embedded)
  add_test(NAME example_embedded COMMAND plate)
  set_tests_properties(example_embedded PROPERTIES ENVIRONMENT KERNPORT_COMPILE=0
                       PASS_REGULAR_EXPRESSION "^centre 3.9640, heat 1000.0, on (${embedded})\n$")
endif()
