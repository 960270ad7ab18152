# The conformance suite. It uses core's public API only.
add_library(kernport_conformance STATIC
  bench.cpp conformance.cpp report.cpp
  checks/arithmetic.cpp checks/devices.cpp checks/graphs.cpp checks/images.cpp checks/interop.cpp
  checks/launches.cpp checks/memory.cpp checks/modules.cpp checks/queues.cpp checks/stencils.cpp
  checks/subgroups.cpp
  samples/c.cpp samples/cuda.cpp samples/opencl.cpp)
target_include_directories(kernport_conformance PUBLIC ..)
target_link_libraries(kernport_conformance PUBLIC kernport::core
                      PRIVATE kernport_fmt nlohmann_json::nlohmann_json Threads::Threads)
# Its time goes to the device and its compiler, so optimising takes longer than it saves.
target_compile_options(kernport_conformance PRIVATE ${quick_to_build})
