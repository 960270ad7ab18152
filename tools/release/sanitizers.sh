#!/usr/bin/env bash
# Runs every everyday suite under ASan and all of UBSan, where CI has time for only some.
set -euo pipefail
# shellcheck source=tools/setup/setup.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/../setup/setup.sh"
# shellcheck source=tools/setup/sanitizers.sh
source "$root/tools/setup/sanitizers.sh"
install_missing "${build_packages[@]}" "${test_packages[@]}"

memory_build=$root/build/sanitize-all memory_targets=(all) memory_options=() memory_tests=.
check_memory
