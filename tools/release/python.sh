#!/usr/bin/env bash
# Installs the committed tree as users do, from a wheel and from a git URL, and runs the README's
# example with each, in a clean environment outside the checkout. With ccache it compiles core once.
set -euo pipefail
# shellcheck source=tools/setup/setup.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/../setup/setup.sh"
install_missing "${build_packages[@]}" git python3-dev python3-pip python3-venv

scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH LD_LIBRARY_PATH KERNPORT_PLUGIN_PATH
if command -v ccache >/dev/null; then
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$scratch TMPDIR=$scratch SKBUILD_BUILD_DIR=build
fi
git clone --quiet -- "$root" source
awk '/^```$/ { is_python = 0 } is_python; /^```python$/ { is_python = 1 }' source/README.md >example.py

# check NAME WHAT_PIP_INSTALLS
check() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "$2"
  rm -rf source
  [[ $("$1/bin/python" example.py) == "[0.  0.5 0.  0.5]" ]] || stop "$1: the example is wrong"
  "$1/bin/python" -c 'import kernport; kernport.ndimage.laplace([[1.0, 2.0]])'
  "$1/bin/kernport" devices | grep cpu >/dev/null || stop "$1: the command finds no cpu"
  say "$1: passed"
}

python3 -m pip wheel --quiet --disable-pip-version-check --no-deps ./source
check wheel ./kernport-*.whl
check git "git+file://$root"
