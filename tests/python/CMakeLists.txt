if(NOT TARGET kernport_python)
  add_test(NAME python_test COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: KERNPORT_PYTHON is not set")
  set_tests_properties(python_test PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  return()
endif()

# CTest runs the parts side by side.
set(KERNPORT_TEST_PYTHON ${KERNPORT_PYTHON})
set(settings PYTHONPATH=${PROJECT_BINARY_DIR}/python POCL_WORK_GROUP_SPECIALIZATION=0)
file(GLOB ndimage CONFIGURE_DEPENDS test_ndimage*.py)
kernport_add_pytest(python_ndimage_test ${settings} ARGUMENTS ${ndimage} -k "not opencl")
kernport_add_pytest(python_test ${settings}
                    ARGUMENTS --ignore-glob=*/test_ndimage*.py -k "not opencl")
kernport_add_pytest(opencl_python_test ${settings} ARGUMENTS -k opencl)
set_tests_properties(opencl_python_test PROPERTIES LABELS heavy)
