# The language is tested from outside, against real NumPy. CTest runs the files side by side.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^test_(.*)\\.py$" "features_\\1_test" name ${file})
  # Otherwise PoCL compiles each kernel a second time, for its group size.
  kernport_add_pytest(${name} POCL_WORK_GROUP_SPECIALIZATION=0 ARGUMENTS ${file})
endforeach()
