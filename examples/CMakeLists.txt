set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

foreach(source heat.c heat.cpp builder.cpp)
  string(REPLACE "." "_" name ${source})
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE kernport::core)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()

add_executable(example_blas_solver blas_solver.cpp)
target_link_libraries(example_blas_solver PRIVATE kernport::blas)
target_compile_options(example_blas_solver PRIVATE ${quick_to_build})
set_target_properties(example_blas_solver PROPERTIES OUTPUT_NAME blas_solver)

# Building this one runs the command, which has to be a plain program of this machine.
if(NOT CMAKE_CROSSCOMPILING AND NOT KERNPORT_SANITIZE)
  # Tools that read the compile commands may run before its header is made.
  set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
  add_subdirectory(embedded)
endif()
