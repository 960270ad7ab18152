kernport_add_test(split_test
  SOURCES compare.cpp programs_test.cpp random_test.cpp team_test.cpp threads.cpp
  LIBRARIES kernport_test_harness)
set_tests_properties(split_test PROPERTIES TIMEOUT 900
                     ENVIRONMENT_MODIFICATION POCL_WORK_GROUP_SPECIALIZATION=set:0)
kernport_defer_opencl(split_test)

if(TARGET kernport_mpi)
  find_package(MPI REQUIRED QUIET COMPONENTS C)
  add_executable(mpi_user user.cpp)
  target_link_libraries(mpi_user PRIVATE kernport::mpi kernport::lbm MPI::MPI_C)
  target_compile_definitions(mpi_user PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_compile_options(mpi_user PRIVATE ${quick_to_build})
  kernport_add_pytest(mpi_test KERNPORT_MPIRUN=${MPIEXEC_EXECUTABLE}
                      KERNPORT_MPI_USER=$<TARGET_FILE:mpi_user>)
endif()
