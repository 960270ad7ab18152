# The method is kernel text, and each file of it becomes a string literal.
foreach(part lattice collision boundaries)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS text/${part}.kern)
  file(READ text/${part}.kern text)
  file(CONFIGURE OUTPUT ${part}.kern.inc CONTENT "R\"kern(@text@)kern\"\n" @ONLY)
endforeach()

kernport_add_library(lbm)
target_include_directories(kernport_lbm PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(KERNPORT_EXAMPLES)
  add_subdirectory(programs)
endif()
