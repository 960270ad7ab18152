#!/usr/bin/env bash
# Holds time and memory to their bounds, and prints a table for each of three stages:
#   refusals  input past each limit is refused within a second and 1 GiB
#   scaling   ten times the program costs the generator about ten times as much
#   soak      memory stays flat on each of BACKENDS (cpu), over a million launches and 10,000 rounds
#             of which COMPILES (all) compile
# With arguments, only those stages: BACKENDS='cuda opencl' limits.sh soak
set -euo pipefail
# shellcheck source=tools/setup/setup.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/../setup/setup.sh"

stage_refusals() { python3 -B "$root/tools/bench/refusals.py" "$root/build/bin/kernport"; }

stage_scaling() { python3 -B "$root/tools/bench/scaling.py" "$root/build/bin/kernport"; }

stage_soak() {
  local backend status=0
  for backend in ${BACKENDS:-cpu}; do
    KERNPORT_BACKEND=$backend "$root/build/bin/kernport-soak" "${COMPILES:-10000}" || status=1
  done
  return "$status"
}

(($#)) || set -- refusals scaling soak
for stage; do
  declare -F "stage_$stage" >/dev/null || stop "the stages are refusals, scaling and soak"
done
install_missing "${build_packages[@]}" python3 time
build "$root/build" 'kernport_command kernport-soak'

# Neither our cache nor a driver's should keep these kernels.
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
export KERNPORT_CACHE_DIR=$scratch/kernport POCL_CACHE_DIR=$scratch/pocl CUDA_CACHE_PATH=$scratch/cuda

failed=()
for stage; do "stage_$stage" || failed+=("$stage"); done
((${#failed[@]} == 0)) || stop "failed: ${failed[*]}"
