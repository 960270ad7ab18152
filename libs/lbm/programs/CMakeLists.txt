# Their time goes to kernels, so none is worth optimising.
add_compile_options(${quick_to_build})

# They print, and join their ranks, as the command does.
set(command ${PROJECT_SOURCE_DIR}/tools/command)
add_library(kernport_lbm_console STATIC console.cpp ${command}/console.cpp ${command}/ranks.cpp)
target_include_directories(kernport_lbm_console PRIVATE ${PROJECT_SOURCE_DIR}/libs/mpi/include)
target_link_libraries(kernport_lbm_console PUBLIC kernport::lbm kernport_fmt
                      PRIVATE kernport_support kernport_terminal CLI11::CLI11)

foreach(program cavity cylinder taylor_green lbm_bench)
  string(REPLACE "_" "-" name kernport-${program})
  add_executable(${name} ${program}.cpp)
  target_link_libraries(${name} PRIVATE kernport_lbm_console kernport_support)
  add_dependencies(${name} kernport_command)  # for its plugins
endforeach()
