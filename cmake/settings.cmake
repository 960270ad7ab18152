# How everything in this tree is compiled, and where it lands.
include(GNUInstallDirs)

option(KERNPORT_WERROR "Treat warnings as errors" OFF)
set(KERNPORT_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")
set(KERNPORT_SANITIZE_EXCEPT "" CACHE STRING "Those of their checks to leave out, such as vptr")
option(KERNPORT_SANITIZE_TESTS "Let them watch the code of the tests too" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# Sources are short and their headers long, so compiling each target as one unit is several times
# faster. File-local names must therefore differ within a target.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT WIN32)
  set(CMAKE_C_VISIBILITY_PRESET hidden)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
  set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
endif()

# The build tree has the layout of an installed one, and can be moved as a whole.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(WIN32)
  # A DLL lies beside its programs.
  set(KERNPORT_PLUGIN_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/kernport/plugins)
  set(plugin_directory ${CMAKE_INSTALL_BINDIR}/kernport/plugins)
else()
  set(KERNPORT_PLUGIN_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kernport/plugins)
  set(plugin_directory ${CMAKE_INSTALL_LIBDIR}/kernport/plugins)
endif()
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# For code whose speed does not matter. With nothing inlined, MinGW takes minutes to link.
set(quick_to_build $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:$<IF:$<BOOL:${MINGW}>,-Og,-O0>>)

if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
endif()
if(MINGW)
  # A program from any compiler can then use the DLLs, with none of this one's beside them.
  add_link_options(-static)
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wa,-mbig-obj>)
endif()
if(MSVC)
  # 5030 is for attributes of other compilers, which standard C++ has it ignore.
  add_compile_options(/utf-8 /bigobj /fp:precise /Zc:preprocessor /wd5030)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                      -ffp-contract=off $<$<BOOL:${KERNPORT_WERROR}>:-Werror>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # Its optimiser sees these faults in correct uses of std::string and std::vector.
  add_compile_options(-Wno-restrict -Wno-free-nonheap-object -Wno-stringop-overflow -Wno-psabi)
endif()
if(KERNPORT_SANITIZE)
  add_compile_options(-fsanitize=${KERNPORT_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${KERNPORT_SANITIZE})
  if(KERNPORT_SANITIZE_EXCEPT)
    add_compile_options(-fno-sanitize=${KERNPORT_SANITIZE_EXCEPT})
  endif()
endif()
