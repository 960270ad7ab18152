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
        PATTERN embedded EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
install(FILES LICENSE TYPE DOC)

# The module for pkg-config is named as the target, with a hyphen: kernport-blas.
function(install_pkg_config target requires description)
  string(REPLACE _ - module ${target})
  file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  string(REGEX REPLACE /$ "" to_prefix ${to_prefix})
  file(RELATIVE_PATH lib_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
  file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/kernport.pc.in pkgconfig/${module}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${module}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
install_pkg_config(kernport "" ${PROJECT_DESCRIPTION})

get_property(libraries GLOBAL PROPERTY kernport_libraries)
foreach(name IN LISTS libraries)
  install(TARGETS kernport_${name} EXPORT kernport)
  install(DIRECTORY libs/${name}/include/ TYPE INCLUDE)
  install_pkg_config(kernport_${name} kernport "The ${name} library of kernport")
endforeach()

install(TARGETS ${built_plugins} DESTINATION ${plugin_directory})
if(TARGET kernport_hip_compiler)
  install(TARGETS kernport_hip_compiler DESTINATION ${plugin_directory})
endif()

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
