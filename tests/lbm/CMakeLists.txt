kernport_add_test(lbm_test SOURCES flow_test.cpp method_test.cpp physics_test.cpp plain_flow.cpp
                                   ../mpi/threads.cpp
                  LIBRARIES kernport_test_support kernport::lbm)
kernport_defer_opencl(lbm_test)

if(KERNPORT_EXAMPLES AND NOT WIN32)
  kernport_add_pytest(lbm_programs_test)
endif()
