# The command is tested from outside, against real NumPy.
kernport_add_pytest(command_test)
add_subdirectory(with_vtk)
