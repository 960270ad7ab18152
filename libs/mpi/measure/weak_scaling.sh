#!/usr/bin/env bash
# Weak scaling of two ranks of one thread against one, on grids that fit the cache. It needs two
# idle cores. The argument is the kernport command. Each time is the least of five.
#
# "apart" is the slower of two ranks that trade nothing, which is the best that the machine allows.
set -euo pipefail
here=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
command=${1:-$here/../../../build/bin/kernport}
export KERNPORT_BACKEND=cpu KERNPORT_CPU_THREADS=1

# milliseconds RANKS PROGRAM SHAPE STEPS
milliseconds() {
  mpirun --bind-to core -n "$1" "$command" run "$here/$2.kern" --shape "$3" --steps "$4" \
    2>&1 </dev/null | awk '/ steps in / { print $4 * ($5 == "s," ? 1000 : 1) }' | sort -g | tail -1
}

# compare PROGRAM ROWS REST STEPS: each rank has ROWS x REST cells
compare() {
  for _ in 1 2 3 4 5; do
    echo "one $(milliseconds 1 "$1" "$2x$3" "$4")"
    echo "apart $(KERNPORT_MPI=0 milliseconds 2 "$1" "$2x$3" "$4")"
    echo "split $(milliseconds 2 "$1" "$((2 * $2))x$3" "$4")"
  done | awk -v name="$1 $2x$3" '
    !($1 in least) || $2 < least[$1] { least[$1] = $2 }
    END { printf "%-26s one rank %4.0f ms, apart %3.0f%%, split %3.0f%%\n", name, least["one"],
                 100 * least["one"] / least["apart"], 100 * least["one"] / least["split"] }'
}

compare diffusion_2d 512 512 1600
compare diffusion_2d 1024 512 800
compare diffusion_3d 64 64x64 1000
compare diffusion_3d 128 64x64 500
