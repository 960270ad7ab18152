find_package(GTest REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# clang-tidy looks for its settings beside the unity sources.
configure_file(.clang-tidy .clang-tidy COPYONLY)

# One GoogleTest program, run as one CTest test: a process for each case would start every driver
# hundreds of times.
function(kernport_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Optimising GoogleTest's macros takes far longer than it saves.
  target_compile_options(${name} PRIVATE ${quick_to_build})
  if(KERNPORT_SANITIZE AND NOT KERNPORT_SANITIZE_TESTS)
    target_compile_options(${name} PRIVATE -fno-sanitize=all -g0)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES
                       ENVIRONMENT KERNPORT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
endfunction()

# With a cold cache, PoCL's compiler takes most of the time of these programs. So their OpenCL cases
# become tests of their own, with the same settings, among the heavy ones.
function(kernport_defer_opencl)
  if(WIN32)
    return()
  endif()
  foreach(program IN LISTS ARGN)
    add_test(NAME opencl_${program} COMMAND ${program} --gtest_filter=*opencl*)
    foreach(property ENVIRONMENT ENVIRONMENT_MODIFICATION TIMEOUT WORKING_DIRECTORY)
      get_test_property(${program} ${property} value)
      if(value)
        set_property(TEST opencl_${program} PROPERTY ${property} ${value})
      endif()
    endforeach()
    set_property(TEST opencl_${program} PROPERTY LABELS heavy)
    set_property(TEST ${program} APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-*opencl*)
  endforeach()
endfunction()

# The first Python on the PATH may not be the one that has the modules.
cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST directories)
foreach(directory IN LISTS directories)
  if(NOT KERNPORT_TEST_PYTHON AND EXISTS "${directory}/python3")
    execute_process(COMMAND "${directory}/python3" -c "import numpy, PIL, pytest"
                    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
      set(KERNPORT_TEST_PYTHON "${directory}/python3" CACHE FILEPATH
          "A Python with NumPy, Pillow and pytest" FORCE)
    endif()
  endif()
endforeach()
if(NOT KERNPORT_TEST_PYTHON)
  # Those tests then fail, and name the module that is missing.
  message(STATUS "kernport: some tests need a python3 with NumPy, Pillow and pytest")
  set(KERNPORT_TEST_PYTHON python3)
endif()

# The pytest files of the current folder, which test from outside, or those that ARGUMENTS picks.
# The other arguments, each NAME=VALUE, join their environment.
function(kernport_add_pytest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" ARGUMENTS)
  add_test(NAME ${name} COMMAND ${KERNPORT_TEST_PYTHON} -B -m pytest -q -rsf -p no:cacheprovider
                                ${arg_ARGUMENTS}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${arg_UNPARSED_ARGUMENTS}
               KERNPORT_COMMAND=$<TARGET_FILE:kernport_command>
               KERNPORT_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
  set_property(TEST ${name} PROPERTY TIMEOUT 900)
endfunction()

set(suites layout support language codegen runtime grid kernels api lbm)
if(WIN32)
  list(APPEND suites windows)
else()
  list(APPEND suites plugins command mpi checkpoint features bench conformance resilience hip
       level_zero install abi python blas docs)
endif()
list(APPEND suites dnn)
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
