kernport_add_pytest(hip_rocm_test CXX=${CMAKE_CXX_COMPILER})
set_tests_properties(hip_rocm_test PROPERTIES LABELS heavy)
