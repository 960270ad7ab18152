#!/usr/bin/env bash
# Fuzzes the parsers under ASan and UBSan, one after another, and stops at the first fault.
#   fuzz.sh [SECONDS [TARGET...]]  600 s each by default, going on from what earlier runs found
#   fuzz.sh --short                for CI: from the seeds alone, with a fixed seed and count of runs
set -euo pipefail
# shellcheck source=tools/setup/setup.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/../setup/setup.sh"

# prepare OPTIMISATION CHECKS_LEFT_OUT TARGET...
prepare() {
  local targets=("${@:3}")
  install_missing "${build_packages[@]}" clang libclang-rt-dev llvm python3
  CC=clang CXX=clang++ root=$root/tests/fuzz build "$directory" "${targets[*]/#/fuzz_}" \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG="$1 -g1 -D_GLIBCXX_ASSERTIONS" \
    -DKERNPORT_SANITIZE_EXCEPT="$2"
  rm -rf -- "$directory/seeds"
  python3 "$root/tests/fuzz/seeds.py" "$directory/seeds"
}

# fuzz TARGET LIBFUZZER_OPTION...
fuzz() {
  local program=$directory/bin/fuzz_$1 corpus=$directory/corpus/$1 seeds=$directory/seeds/$1
  local log=$directory/$1.log launcher=()
  # Clang 14's sanitizers cannot start under some random layouts, and addresses steer mutations.
  if setarch --addr-no-randomize true 2>/dev/null; then launcher=(setarch --addr-no-randomize); fi
  # With as many edges as the language has, the entropic schedule's own counting takes most time.
  local options=(-entropic=0 -reload=0 -max_len=4096 -timeout=120 -dict="$seeds.dict"
    -artifact_prefix="$directory/$1-" "${@:2}")
  mkdir -p -- "$corpus"
  if ! UBSAN_OPTIONS=print_stacktrace=1 "${launcher[@]}" "$program" "${options[@]}" \
    "$corpus" "$seeds" </dev/null &>"$log"; then
    grep -v '^#[0-9]' "$log" | tail -n 80 >&2
    stop "$1 has a fault; to see it again, give that input to $program"
  fi
  say "$1: $(sed -En 's/^#(\S+)\s+DONE +cov: (\S+).*/no fault in \1 runs, \2 edges/p' "$log")"
}

run_short() {
  local directory=$root/build/fuzz
  prepare -O0 null,alignment,vptr language npy checkpoint cache schedule
  rm -rf -- "$directory/corpus"
  fuzz language -seed=1 -runs=2000
  local target
  for target in npy checkpoint cache schedule; do fuzz "$target" -seed=1 -runs=10000; done
}

# run_long SECONDS [TARGET...]
run_long() {
  local directory=$root/build/fuzz-long target targets=("${@:2}")
  ((${#targets[@]})) || targets=(language npy checkpoint cache schedule generator)
  prepare -O1 '' "${targets[@]}"
  for target in "${targets[@]}"; do fuzz "$target" -max_total_time="$1"; done
}

case ${1:-600} in
  --short) run_short ;;
  0* | *[!0-9]*) stop "usage: fuzz.sh [SECONDS [TARGET...]], or fuzz.sh --short" ;;
  *) run_long "${1:-600}" "${@:2}" ;;
esac
