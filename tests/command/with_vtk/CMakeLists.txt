kernport_add_pytest(vtk_test)
set_tests_properties(vtk_test PROPERTIES LABELS heavy)
