#!/usr/bin/env bash
# Weak scaling of two ranks of one thread against one, on grids that fit the cache. It needs two
# idle cores. The argument is the kernport command. Each figure is the best of five runs.
set -euo pipefail
here=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
command=${1:-$here/../../../build/bin/kernport}
export KERNPORT_BACKEND=cpu KERNPORT_CPU_THREADS=1

# rate RANKS EXAMPLE SHAPE STEPS: in cells a second
rate() {
  for _ in 1 2 3 4 5; do
    mpirun --bind-to core -n "$1" "$command" run "$here/../../../examples/$2.kern" \
      --shape "$3" --steps "$4" 2>&1 </dev/null
  done | sed -nE 's/.*, ([0-9.]+) ([kMG])cell\/s.*/\1 \2/p' |
    awk '{ r = $1 * 1000 ^ index("kMG", $2); if (r > best) best = r } END { print best + 0 }'
}

# compare EXAMPLE ROWS REST STEPS: each rank has ROWS x REST cells
compare() {
  local one two
  one=$(rate 1 "$1" "$2x$3" "$4")
  two=$(rate 2 "$1" "$((2 * $2))x$3" "$4")
  awk -v name="$1 $2x$3" -v one="$one" -v two="$two" 'BEGIN {
    printf "%-24s one rank %.3g, two %.3g Gcell/s: %.0f%%\n", name, one/1e9, two/1e9, 50*two/one }'
}

compare gray_scott 512 256 4000
compare wave 512 512 4000
compare heat 128 64x64 1000
compare acoustic 96 64x64 500
