# kernport_add_kernels(TARGET file.kern... [EMBED backend[:architecture]...] [NAMESPACE name]
#                      [SCHEDULE schedule])
#
# Checks each file when the target is built, and gives it the typed header "file.kern.hpp" and
# kernport::core. EMBED compiles the kernels too, so that the program needs no compiler.
cmake_policy(VERSION 3.22)

# Gives backends that came without an architecture those that run on the most machines, best first.
function(_kernport_spell_out_targets out)
  set(all "")
  foreach(wanted IN LISTS ARGN)
    string(TOLOWER "${wanted}" backend)
    if(backend STREQUAL "cuda")
      list(APPEND all cuda:compute_75)
    elseif(NOT backend STREQUAL "cpu")
      list(APPEND all "${wanted}")
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
      list(APPEND all cpu:x86-64-v4 cpu:x86-64-v3 cpu:x86-64)
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
      list(APPEND all cpu:armv8-a)
    else()
      message(FATAL_ERROR "kernport_add_kernels: name the oldest ${CMAKE_SYSTEM_PROCESSOR} "
                          "processor to run on, as EMBED cpu:VALUE_OF_MARCH")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES all)
  set(${out} "${all}" PARENT_SCOPE)
endfunction()

function(kernport_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE;SCHEDULE" "EMBED")
  if(NOT TARGET ${target})
    message(FATAL_ERROR "kernport_add_kernels: '${target}' is not a target")
  elseif(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "kernport_add_kernels: name the .kern files, before EMBED")
  elseif(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "kernport_add_kernels: ${arg_KEYWORDS_MISSING_VALUES} needs a value")
  elseif(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "kernport_add_kernels: the header is C++, so enable the language CXX")
  endif()

  if(KERNPORT_HOST_COMMAND)
    set(command "${KERNPORT_HOST_COMMAND}")
    set(tools "${KERNPORT_HOST_COMMAND}")
  elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "kernport_add_kernels: when cross-compiling, set KERNPORT_HOST_COMMAND to "
                        "the path of a kernport command that runs here")
  else()
    set(command $<TARGET_FILE:kernport::command>)
    set(tools kernport::command kernport::core)
  endif()

  _kernport_spell_out_targets(flags ${arg_EMBED})
  list(TRANSFORM flags PREPEND --for=)
  if(DEFINED arg_NAMESPACE)
    list(APPEND flags "--namespace=${arg_NAMESPACE}")
  endif()
  if(DEFINED arg_SCHEDULE)
    list(APPEND flags "--schedule=${arg_SCHEDULE}")
  endif()

  get_target_property(folder ${target} BINARY_DIR)
  string(APPEND folder /${target}_kernels)
  file(MAKE_DIRECTORY "${folder}")
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(GET file FILENAME name)
    get_property(names TARGET ${target} PROPERTY KERNPORT_KERNEL_FILES)
    if(name IN_LIST names)
      message(FATAL_ERROR "kernport_add_kernels: '${target}' has two files named ${name}")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY KERNPORT_KERNEL_FILES "${name}")

    set(outputs "${folder}/${name}.cpp" "${folder}/${name}.hpp")
    add_custom_command(OUTPUT ${outputs}
                       COMMAND "${command}" embed "${file}" ${flags} -o "${folder}/${name}"
                       DEPENDS "${file}" ${tools} COMMENT "Compiling kernels ${name}" VERBATIM)
    # A rule serves only its own directory, and the target may be another's.
    list(LENGTH names number)
    add_custom_target(${target}_kernels_${number} DEPENDS ${outputs})
    add_dependencies(${target} ${target}_kernels_${number})
    set_source_files_properties(${outputs} TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON
                                SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
    target_sources(${target} PRIVATE ${outputs})
  endforeach()

  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # target_link_libraries would fix which of its two signatures the caller may use.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES kernport::core)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES kernport::core)
endfunction()
