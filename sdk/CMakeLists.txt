# What plugins are built from. It knows core's headers and links none of core.
add_library(kernport_sdk STATIC src/files.cpp src/library.cpp src/process.cpp)
add_library(kernport::sdk ALIAS kernport_sdk)
target_include_directories(kernport_sdk PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(kernport_sdk PUBLIC kernport_headers $<BUILD_INTERFACE:kernport_fmt>
                                   PRIVATE $<BUILD_INTERFACE:kernport_platform> ${CMAKE_DL_LIBS})

# The archive carries {fmt} and the platform's code, so that the installed SDK needs neither.
target_sources(kernport_sdk PRIVATE $<TARGET_OBJECTS:kernport_fmt> $<TARGET_OBJECTS:kernport_platform>)

include(cmake/add_plugin.cmake)
add_subdirectory(conformance)
