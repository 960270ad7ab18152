# The language is tested from outside, against real NumPy. CTest runs the files side by side.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^test_(.*)\\.py$" "features_\\1_test" name ${file})
  kernport_add_pytest(${name} ARGUMENTS ${file} -k "not opencl")
endforeach()

# PoCL's compiler takes longer than all the rest. Without the setting it would compile each kernel
# a second time, for its group size.
kernport_add_pytest(opencl_features_test POCL_WORK_GROUP_SPECIALIZATION=0 ARGUMENTS -k opencl)
set_tests_properties(opencl_features_test PROPERTIES LABELS heavy COST 1)

# Runs those that lean most on a dialect or on native graphs again, for a backend whose stand-in
# the other arguments, each NAME=VALUE, select. The rest pass too, but take as long again.
function(run_features_on backend)
  set(chosen test_atomics.py test_groups.py test_math.py test_statements.py test_stores.py
             test_textures.py
             test_programs.py::test_states_reductions_repeats_and_records_have_numpys_bits)
  list(TRANSFORM chosen PREPEND ${PROJECT_SOURCE_DIR}/tests/features/)
  kernport_add_pytest(${backend}_features_test ${ARGN} KERNPORT_REQUIRE_BACKENDS=${backend}
                      ARGUMENTS ${chosen} -k "${backend} and not vendors")
  set_tests_properties(${backend}_features_test PROPERTIES LABELS heavy)
endfunction()
