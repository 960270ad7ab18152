# libFuzzer targets, which tools/release/fuzz.sh builds with Clang and runs. They are a project of
# their own, so that nothing is compiled but the parsers.
cmake_minimum_required(VERSION 3.22)
project(kernport LANGUAGES C CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
set(KERNPORT_SANITIZE address,undefined,fuzzer-no-link CACHE STRING "")
include(${root}/cmake/settings.cmake)
include(${root}/cmake/dependencies.cmake)

include_directories(${root} ${root}/core ${root}/core/include ${root}/sdk/include ${root}/tests)
include_directories(SYSTEM ${XXHASH_INCLUDE_DIR})
link_libraries(kernport_fmt tl::expected Boost::headers)
# A parser's file may also have functions that need the rest of the library. The linker drops them.
add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(-fsanitize=fuzzer LINKER:--gc-sections,-z,start-stop-gc)

# fuzz_NAME, from NAME.cpp, other SOURCES of this folder, and those of CORE.
function(kernport_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CORE;LIBRARIES")
  list(TRANSFORM arg_CORE PREPEND ${root}/core/)
  add_executable(fuzz_${name} ${name}.cpp ${arg_SOURCES} ${arg_CORE})
  target_link_libraries(fuzz_${name} ${arg_LIBRARIES})
endfunction()

# All the sources in those folders of core/codegen.
function(kernport_add_folders name)
  list(TRANSFORM ARGN REPLACE .+ ${root}/core/codegen/\\0/*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} OBJECT ${sources})
endfunction()

kernport_add_folders(front_end language)
kernport_add_folders(ir ir)
kernport_add_folders(back_end fuse lower print schedule)
add_library(dialects OBJECT ${root}/plugins/cpu/dialect.cpp
                            ${root}/plugins/shared/opencl_c/dialect.cpp)

kernport_add_fuzzer(language SOURCES grafts.cpp LIBRARIES front_end ir)
kernport_add_fuzzer(generator SOURCES grafts.cpp LIBRARIES front_end ir back_end dialects
  CORE codegen/dialect.cpp grid/fused/decision.cpp grid/kernels/ahead_of_time.cpp
       grid/storage/array.cpp)
kernport_add_fuzzer(npy SOURCES types.cpp
  CORE grid/files/convert.cpp grid/files/field.cpp grid/files/input_file.cpp
       grid/files/npy_header.cpp grid/files/npy_reader.cpp)
kernport_add_fuzzer(checkpoint SOURCES types.cpp
  CORE grid/checkpoint/manifest.cpp grid/checkpoint/names.cpp)
kernport_add_fuzzer(cache CORE runtime/cache/entry.cpp runtime/cache/key.cpp)
kernport_add_fuzzer(schedule CORE codegen/schedule/schedule.cpp)

# Never built: it gives clang-tidy this folder as one unit, with each entry under a name of its own.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(for_tidy OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(for_tidy PROPERTIES UNITY_BUILD_UNIQUE_ID LLVMFuzzerTestOneInput)
