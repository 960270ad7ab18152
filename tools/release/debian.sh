#!/usr/bin/env bash
# Meets the committed tree as a stranger does, in a fresh Debian that has no CUDA Toolkit: the two
# commands of the README, the tests again with Clang, and then the package in another fresh Debian.
# It must run as root. Arguments are debootstrap's SUITE and MIRROR.
set -euo pipefail
# shellcheck source=tools/setup/setup.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/../setup/setup.sh"
(($(id -u) == 0)) || stop "debootstrap and chroot need root"
install_missing debootstrap git

scratch=$(mktemp -d --tmpdir=/var/tmp)
trap 'say "that failed, and is kept in $scratch"' EXIT
builder=$scratch/builder user=$scratch/user

# inside ROOT SCRIPT: its mounts and processes end with it.
inside() {
  # shellcheck disable=SC2016  # for the inner shell
  unshare --mount --pid --fork sh -ec '
    mount -t proc proc "$1/proc"; mount --rbind /sys "$1/sys"; mount --rbind /dev "$1/dev"
    exec chroot "$1" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin bash -euxc "cd; $2"
  ' sh "$@" </dev/null
}

refuse_warnings() {
  if grep -i 'warning' "$1"; then stop "there are warnings in $1"; fi
}

say "a fresh Debian"
debootstrap --variant=minbase --include=ca-certificates "${1:-bookworm}" "$builder" "${@:2}" \
  >"$scratch/debootstrap.log"
# It reaches apt and PyPI as this machine does.
for file in /etc/hosts /etc/pip.conf /etc/ssl/certs/ca-certificates.crt; do
  if [[ -f $file ]]; then cp -- "$file" "$builder$file"; fi
done
cp -R /usr/local/share/ca-certificates "$builder/usr/local/share" 2>/dev/null || :
cp -a -- "$builder" "$user"

say "the README, with GCC"
git clone --quiet -- "$root" "$builder/root/gcc"
mapfile -t commands < <(grep -E '^\./(run|test)\.sh' "$builder/root/gcc/README.md")
((${#commands[@]} == 2)) || stop "the README does not have its two commands"
for command in "${commands[@]}"; do
  inside "$builder" "cd gcc; $command"
  refuse_warnings "$builder/root/gcc/build/build.log"
done
inside "$builder" 'cd gcc; test -s u.png; test ! -e build/lib/kernport/plugins/kernport-cuda.so
  cpack --config build/CPackConfig.cmake -G DEB'
cp -- "$builder"/root/gcc/build/kernport_*.deb "$user/root"
rm -rf -- "$builder/root/gcc"

say "the package"
# shellcheck disable=SC2016  # for the inner shell
inside "$user" 'apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends \
    install ./kernport_*.deb pkgconf >/dev/null
  kernport run /usr/share/kernport/examples/heat.kern --shape 32x32x32
  cc /usr/share/kernport/examples/heat.c $(pkg-config --cflags --libs kernport) -o heat
  test "$(./heat)" = "centre 3.9640, heat 1000.0"'

say "the tests, with Clang"
git clone --quiet -- "$root" "$builder/root/clang"
inside "$builder" 'DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends \
    install clang >/dev/null
  cd clang; CC=clang CXX=clang++ ./test.sh'
refuse_warnings "$builder/root/clang/build/build.log"

trap - EXIT
rm -rf --one-file-system -- "$scratch"
say "debian: passed"
