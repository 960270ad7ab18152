# shellcheck shell=bash
# What run.sh, test.sh and .ci/run share. Installing and building leave standard input and standard
# output alone, since they belong to the program that follows.

root=$(readlink -f -- "$(dirname -- "${BASH_SOURCE[0]}")/../..")
cores=$(nproc)

# shellcheck disable=SC2034  # for the scripts that read this one
{
  build_packages=(
    g++ cmake ninja-build libboost-dev libcli11-dev libexpected-dev libfmt-dev libpng-dev
    libxxhash-dev nlohmann-json3-dev opencl-c-headers ocl-icd-libopencl1 libze-dev
  )
  test_packages=(
    libboost-context-dev libgtest-dev libgmock-dev libopenmpi-dev openmpi-bin pocl-opencl-icd
    python3-dev python3-mpmath python3-numpy python3-pil python3-pytest python3-venv
    libblas-test libblas3 libclblast1 libdnnl-dev libopenblas0-pthread
    dpkg-dev file git make pkgconf
  )
}

say() { printf 'kernport: %s\n' "$*" >&2; }

stop() {
  say "$@"
  exit 1
}

# install_missing PACKAGE...
install_missing() {
  # Without apt, CMake names what it cannot find.
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0

  local present package missing=() as_root=()
  present=$(dpkg-query --show --showformat='${db:Status-Status}:${Package} ' "$@" 2>/dev/null) || :
  for package; do
    [[ " $present" == *" installed:$package "* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local remedy="as root, run: apt-get update && apt-get install ${missing[*]}"
  say "missing packages: ${missing[*]}"
  if (($(id -u) != 0)); then
    # The second sudo asks for a password, if there is a terminal to ask on.
    { sudo -n true || sudo -v; } </dev/null &>/dev/null || stop "$remedy"
    as_root=(sudo)
  fi
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -y
    -o DPkg::Lock::Timeout=300)
  say "installing them"
  # One broken source fails the update, though the others may have all that is needed.
  "${apt[@]}" update </dev/null >&2 || :
  "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null >/dev/null ||
    stop "that failed; $remedy"
}

# configure DIRECTORY [CMAKE_OPTION...]
configure() {
  local directory=$1 defaults=()
  shift
  # CMake cannot use the cache of a checkout that has since been moved or copied.
  if ! grep -qsxF "kernport_BINARY_DIR:STATIC=$directory" "$directory/CMakeCache.txt"; then
    rm -rf -- "$directory/CMakeCache.txt" "$directory/CMakeFiles" "$directory/build.ninja"
    defaults=(-G Ninja -DCMAKE_BUILD_TYPE=Release -DKERNPORT_TESTS=OFF)
  elif (($# == 0)) && [[ -f $directory/build.ninja ]]; then
    return 0
  fi
  cmake -S "$root" -B "$directory" "${defaults[@]}" "$@"
}

# Reads a build's output. Says once that there is work to do, and on a terminal counts it down.
show_progress() {
  local line started=
  while IFS= read -r line; do
    [[ $line =~ ^\[[1-9][0-9]*/[0-9]+\] ]] || continue
    [[ $started ]] || say "building"
    started=yes
    if [[ -t 2 ]]; then printf '\r%s\e[K' "${BASH_REMATCH[0]}" >&2; fi
  done
  if [[ $started && -t 2 ]]; then printf '\r\e[K' >&2; fi
}

# build DIRECTORY 'TARGET...' [CMAKE_OPTION...]
build() {
  local directory=$1 targets log=$1/build.log
  read -ra targets <<<"$2"
  shift 2
  mkdir -p -- "$directory"
  # The lock keeps two scripts that start at once from building over each other.
  {
    flock 9
    { configure "$directory" "$@" &&
      cmake --build "$directory" --parallel "$cores" --target "${targets[@]}"; } \
      </dev/null 2>&1 9>&- | tee "$log" | show_progress && return
    grep -v '^\[[0-9]*/[0-9]*\] ' "$log" | tail -n 100 >&2
    stop "the build failed; all of its output is in $log"
  } 9>"$directory/.lock"
}

# run_tests DIRECTORY [CTEST_OPTION...]: CTest runs under the command in `launcher`, if any.
# Tests with the label `heavy` are left out until `heavy_checks prepare` has given what they need.
launcher=()
unprepared=(--label-exclude heavy)
run_tests() {
  local directory=$1 status=0
  shift
  "${launcher[@]}" ctest --test-dir "$directory" --parallel "$cores" --output-on-failure \
    --no-tests=error "${unprepared[@]}" "$@" || status=$?
  awk -f "$root/tools/setup/skipped.awk" "$directory/Testing/Temporary/LastTest.log"
  return "$status"
}

# heavy_checks STEP: calls STEP_NAME of each checks/NAME.sh that defines it. The first of these
# steps comes before any other:
#   prepare  installs packages and exports variables, before build/ is configured
#   check    runs after the tests of build/, which include those with the label `heavy`
#   tidy     gives clang-tidy the sources that build/ does not compile
heavy_checks() {
  local file step
  for file in "$root"/tools/setup/checks/*.sh; do
    # shellcheck source=/dev/null
    if [[ $1 == prepare ]]; then source "$file"; fi
    step=$1_$(basename -- "$file" .sh)
    if declare -F "$step" >/dev/null; then "$step"; fi
  done
  unprepared=()
}

# skip REASON: for a check that cannot run on this machine. In CI, every check must run.
skip() {
  [[ ! ${CI:-} ]] || stop "$1"
  say "skipped: $1"
}

# pip_environment DIRECTORY REQUIREMENTS: a virtual environment with those packages, made once.
pip_environment() {
  cmp -s -- "$2" "$1/.requirements" && "$1/bin/python" -c '' 2>/dev/null && return
  say "installing from PyPI: ${2#"$root"/}"
  python3 -m venv --clear "$1" &&
    "$1/bin/python" -m pip install --quiet --disable-pip-version-check \
      --requirement "$2" </dev/null >&2 && cp -- "$2" "$1/.requirements"
}

# Sets KERNPORT_PYTHON, for which the Python package is built and tested, unless it is set.
python_environment() {
  [[ ! -v KERNPORT_PYTHON ]] || return 0
  KERNPORT_PYTHON=$root/build/python-venv/bin/python
  pip_environment "$root/build/python-venv" "$root/tests/python/requirements.txt" && return
  KERNPORT_PYTHON=
  skip "the Python package, since pip could not install what its tests need"
}

# conda_environment DIRECTORY PACKAGE...: installs packages of conda-forge there, once. Without
# micromamba it skips, and returns 1. CONDA_SUBDIR chooses another platform's packages.
conda_environment() {
  local directory=$1 stamp=$1/.packages
  shift
  if [[ -f $stamp && $(<"$stamp") == "$*" ]]; then return 0; fi
  if ! command -v micromamba >/dev/null; then
    skip "the checks that need conda-forge's $*, since micromamba is not installed"
    return 1
  fi
  say "installing from conda-forge: $*"
  rm -rf -- "$directory"
  micromamba create --quiet --yes --prefix "$directory" --override-channels --channel conda-forge \
    "$@" </dev/null >&2 || stop "micromamba could not install $*"
  printf '%s\n' "$*" >"$stamp"
}

# Under some random layouts GCC 12's sanitizers cannot start, nor can Wine, whose heap may cover an
# address that Windows fixes. Some containers do not let a process turn randomising off.
run_tests_at_fixed_addresses() {
  local launcher=()
  if setarch --addr-no-randomize true 2>/dev/null; then launcher=(setarch --addr-no-randomize); fi
  run_tests "$@"
}
