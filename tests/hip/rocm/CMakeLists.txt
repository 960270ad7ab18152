# Against AMD's real libraries and headers, which tools/setup/checks/hip.sh installs.
kernport_add_pytest(hip_rocm_test CXX=${CMAKE_CXX_COMPILER})

set(plugin ${PROJECT_SOURCE_DIR}/plugins/hip)
kernport_add_test(hip_hiprtc_test SOURCES hiprtc_test.cpp ${plugin}/driver/amd/code_object.cpp
                  LIBRARIES kernport_conformance kernport_cuda_family kernport_test_reference
                            nlohmann_json::nlohmann_json)
target_include_directories(hip_hiprtc_test PRIVATE ${plugin} ${plugin}/driver/amd)
add_dependencies(hip_hiprtc_test kernport_plugin_hip)

set_tests_properties(hip_rocm_test hip_hiprtc_test PROPERTIES LABELS heavy COST 60)
