# All that core, the SDK and the command ask of the operating system: one header for each need, and
# one folder for each system.
set(system posix)
if(WIN32)
  set(system windows)
endif()

add_library(kernport_platform STATIC library.cpp system.cpp
  ${system}/file_lock.cpp ${system}/files.cpp ${system}/library.cpp ${system}/private_files.cpp
  ${system}/process.cpp ${system}/system.cpp)
target_include_directories(kernport_platform PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(kernport_platform PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(kernport_platform PUBLIC kernport_headers
                      PRIVATE kernport_fmt Boost::headers Threads::Threads ${CMAKE_DL_LIBS})

# Apart, since a library has no business with its program's console and signals.
add_library(kernport_terminal STATIC ${system}/terminal.cpp)
target_link_libraries(kernport_terminal PUBLIC kernport_platform)
