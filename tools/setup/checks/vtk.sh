# shellcheck shell=bash
# VTK, whose own readers open our .vti and .pvd files in tests/command/with_vtk.

prepare_vtk() { install_missing python3-vtk9; }
