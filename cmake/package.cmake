# What `cpack` makes of the installed tree: a tarball, and a Debian package where dpkg's tools are.
set(CPACK_GENERATOR TGZ)
find_program(KERNPORT_DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(KERNPORT_FILE_PROGRAM file)
if(KERNPORT_DPKG_SHLIBDEPS AND KERNPORT_FILE_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_VENDOR "The kernport authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR} CACHE STRING "Who maintains the packages")
set(CPACK_PACKAGE_FILE_NAME
    kernport-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# The loader refuses plugins in a folder that everyone may write, whatever the packager's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The library, its headers, the kernport command, and plugins for CPUs and GPUs.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# The cpu plugin runs a C compiler, and the C++ headers include tl::expected.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang, libc6-dev, libexpected-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "ocl-icd-libopencl1, libze1, libopenblas0, libclblast1, libdnnl2")

include(CPack)
