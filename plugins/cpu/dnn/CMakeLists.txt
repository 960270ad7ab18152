# Only oneDNN's headers are needed: the library, of their major version, is opened on first use.
find_path(KERNPORT_ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl_version.h)
set(version "")
if(KERNPORT_ONEDNN_INCLUDE_DIR)
  file(STRINGS ${KERNPORT_ONEDNN_INCLUDE_DIR}/oneapi/dnnl/dnnl_version.h lines
       REGEX "define DNNL_VERSION_M(AJ|IN)OR")
  string(REGEX MATCHALL "[0-9]+" numbers "${lines}")
  list(JOIN numbers . version)
endif()
if(WIN32 OR version VERSION_LESS 2.6 OR version VERSION_GREATER_EQUAL 4)
  message(STATUS "kernport: no dnn/1 on cpu, which needs Linux and the headers of oneDNN 2.6 to 3.x (libdnnl-dev, or set KERNPORT_ONEDNN_INCLUDE_DIR)")
  return()
endif()

target_sources(kernport_plugin_cpu PRIVATE extension.cpp layers.cpp onednn.cpp plan.cpp)
target_include_directories(kernport_plugin_cpu PRIVATE
                           ${PROJECT_SOURCE_DIR}/plugins ${PROJECT_SOURCE_DIR}/libs/dnn/include)
target_include_directories(kernport_plugin_cpu SYSTEM PRIVATE ${KERNPORT_ONEDNN_INCLUDE_DIR})
target_compile_definitions(kernport_plugin_cpu PRIVATE KERNPORT_WITH_DNN)
