# A stand-in for ROCm 6, which runs kernels on the CPU: see docs/hip.md. It is never installed.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${test_rocm}/lib)

add_library(kernport_test_hip_runtime MODULE
  runtime/devices.cpp runtime/graphs.cpp runtime/images.cpp runtime/memory.cpp runtime/modules.cpp
  runtime/streams.cpp runtime/waves.cpp)
set_target_properties(kernport_test_hip_runtime PROPERTIES OUTPUT_NAME amdhip64)
target_link_libraries(kernport_test_hip_runtime PRIVATE Boost::context)
# It switches stacks for every work item: too slow without optimisation, and unknown to sanitizers.
target_compile_options(kernport_test_hip_runtime PRIVATE -O1 -fno-sanitize=all)

add_library(kernport_test_hiprtc MODULE hiprtc/compile.cpp hiprtc/package.cpp hiprtc/rewrite.cpp)
set_target_properties(kernport_test_hiprtc PROPERTIES OUTPUT_NAME hiprtc)
target_link_libraries(kernport_test_hiprtc PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(kernport_test_hiprtc PRIVATE -O0)

foreach(target kernport_test_hip_runtime kernport_test_hiprtc)
  set_target_properties(${target} PROPERTIES SUFFIX .so.6)
  target_include_directories(${target} PRIVATE . ${PROJECT_SOURCE_DIR}/plugins/hip/driver/amd)
  target_link_libraries(${target} PRIVATE kernport::sdk ${CMAKE_DL_LIBS})
endforeach()

configure_file(../../support/half_turns.hpp ${test_rocm}/include/half_turns.hpp COPYONLY)
foreach(header language.hpp machine.hpp)
  configure_file(include/${header} ${test_rocm}/include/${header} COPYONLY)
endforeach()
