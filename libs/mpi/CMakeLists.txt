# It needs no MPI, and is built only when asked for.
add_executable(kernport-halo-share EXCLUDE_FROM_ALL measure/halo_share.cpp)
target_link_libraries(kernport-halo-share PRIVATE kernport::core kernport_fmt)

# Debian can have mpicc without its headers, and FindMPI then ends the configuration.
find_program(MPI_C_COMPILER mpicc HINTS ${MPI_HOME} ENV MPI_HOME PATH_SUFFIXES bin)
set(lacks_headers FALSE)
if(MPI_C_COMPILER)
  file(CONFIGURE OUTPUT probe.c CONTENT "#include <mpi.h>\n")
  execute_process(COMMAND ${MPI_C_COMPILER} -E ${CMAKE_CURRENT_BINARY_DIR}/probe.c
                  RESULT_VARIABLE lacks_headers OUTPUT_QUIET ERROR_QUIET)
endif()
if(NOT lacks_headers AND NOT CMAKE_CROSSCOMPILING)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT MPI_C_FOUND)
  message(STATUS "kernport: libkernport_mpi is left out: no MPI with headers was found")
  return()
endif()

kernport_add_library(mpi)
# A program that includes kernport/mpi.h names its own MPI.
target_link_libraries(kernport_mpi PRIVATE MPI::MPI_C)
target_compile_definitions(kernport_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
