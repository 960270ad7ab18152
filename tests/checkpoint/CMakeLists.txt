kernport_add_test(checkpoint_api_test SOURCES api_test.cpp LIBRARIES kernport::core)

add_library(checkpoint_mishap MODULE mishap.c)
target_link_libraries(checkpoint_mishap PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(checkpoint_mishap PROPERTIES C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# It is also loaded into the compiler and the launcher.
target_compile_options(checkpoint_mishap PRIVATE -fno-sanitize=all)
target_link_options(checkpoint_mishap PRIVATE -fno-sanitize=all)

if(TARGET kernport_mpi)
  set(launcher KERNPORT_MPIRUN=${MPIEXEC_EXECUTABLE})
endif()
kernport_add_pytest(checkpoint_test KERNPORT_MISHAP=$<TARGET_FILE:checkpoint_mishap> ${launcher})
