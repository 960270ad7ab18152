# What `cmake --install` lays out. Its parts find each other by relative paths, so it can be moved.
include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/kernport)

set_target_properties(kernport PROPERTIES EXPORT_NAME core)
set_target_properties(kernport_headers PROPERTIES EXPORT_NAME headers)
set_target_properties(kernport_sdk PROPERTIES EXPORT_NAME sdk)
install(TARGETS kernport kernport_headers kernport_sdk EXPORT kernport
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY core/include/ sdk/include/ TYPE INCLUDE)
install(DIRECTORY sdk/template DESTINATION ${CMAKE_INSTALL_DATADIR}/kernport)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/kernport
        FILES_MATCHING PATTERN *.kern)
install(FILES LICENSE TYPE DOC)

get_property(folders DIRECTORY plugins PROPERTY SUBDIRECTORIES)
foreach(folder IN LISTS folders)
  cmake_path(GET folder FILENAME plugin)
  if(TARGET kernport_plugin_${plugin})
    install(TARGETS kernport_plugin_${plugin} DESTINATION ${plugin_directory})
  endif()
endforeach()

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET kernport_command APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib})
set_target_properties(kernport_command PROPERTIES EXPORT_NAME command)
install(TARGETS kernport_command EXPORT kernport)

set(package ${PROJECT_BINARY_DIR}/package)
configure_package_config_file(cmake/kernport-config.cmake.in ${package}/kernport-config.cmake
                              INSTALL_DESTINATION ${package_directory} PATH_VARS plugin_directory)
write_basic_package_version_file(${package}/kernport-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT kernport NAMESPACE kernport:: FILE kernport-targets.cmake
        DESTINATION ${package_directory})
install(DIRECTORY ${package}/ sdk/cmake/ DESTINATION ${package_directory})
install(FILES cmake/add_kernels.cmake DESTINATION ${package_directory})
