# Runs the blocks of README.md and docs/: C and C++ in docs_fragments_test, and the rest in pytest.
if(KERNPORT_SANITIZE OR NOT KERNPORT_EXAMPLES)
  return()
endif()

if(TARGET kernport_python)
  set(KERNPORT_TEST_PYTHON ${KERNPORT_PYTHON})
endif()
kernport_add_pytest(docs_test PYTHONPATH=${PROJECT_BINARY_DIR}/python)

# They are taken out while configuring, so that clang-tidy finds them too.
set(blocks ${CMAKE_CURRENT_BINARY_DIR}/blocks)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${pages} ${PROJECT_SOURCE_DIR}/README.md extract.py manual.py)
execute_process(COMMAND ${KERNPORT_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${blocks}
                RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(WARNING "kernport: the manual's C and C++ are left out, since extract.py failed")
  return()
endif()
include_directories(${blocks})

kernport_add_test(docs_fragments_test
  SOURCES arrays_test.cpp backends_test.cpp builder_test.cpp c_fragments.c libraries_test.cpp
          runtime_test.cpp simulations_test.cpp
  LIBRARIES kernport_test_support kernport::blas kernport::dnn kernport::lbm)
set_property(TEST docs_fragments_test APPEND PROPERTY ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
# Nothing else builds it, and mpi.md runs it.
add_dependencies(docs_fragments_test kernport-halo-share)

if(TARGET kernport_mpi)
  find_package(MPI REQUIRED QUIET COMPONENTS C)
  add_executable(docs_on_ranks on_ranks.cpp)
  target_link_libraries(docs_on_ranks PRIVATE kernport::mpi MPI::MPI_C)
  target_compile_definitions(docs_on_ranks PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_compile_options(docs_on_ranks PRIVATE ${quick_to_build})
endif()
