#!/usr/bin/env bash
# Installs what is missing, builds everything in build/, and runs the tests.
# --all adds the heavy checks of tools/setup/checks/, and installs what they need.
# KERNPORT_PYTHON may name a Python that has tests/python/requirements.txt, in place of a new one.
# Arguments of the form -DNAME=VALUE go to CMake, and the others to CTest, such as -R command.
set -euo pipefail
# shellcheck source=tools/setup/setup.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/tools/setup/setup.sh"

all=
for_cmake=(-DKERNPORT_TESTS=ON)
for_ctest=()
for argument; do
  case $argument in
    --all) all=yes ;;
    -D*=*) for_cmake+=("$argument") ;;
    *) for_ctest+=("$argument") ;;
  esac
done

install_missing "${build_packages[@]}" "${test_packages[@]}"
python_environment
for_cmake=(-DKERNPORT_PYTHON="$KERNPORT_PYTHON" "${for_cmake[@]}")
if [[ $all ]]; then heavy_checks prepare; fi
build "$root/build" all "${for_cmake[@]}"
run_tests "$root/build" "${for_ctest[@]}"
if [[ $all ]]; then heavy_checks check; fi
