#!/bin/sh
# The cpu plugin's compiler, for grids so small that optimising takes longer than running.
exec cc "$@" -O0
