# shellcheck shell=bash disable=SC2154  # setup.sh sets root
# The compilers that tests/level_zero needs: clang with llvm-spirv, and Intel's ocloc.

# ocloc comes with Intel's OpenCL driver. Installing that would give every program on the machine
# another OpenCL platform, so the package is only unpacked.
unpack_ocloc() (
  local libraries=usr/lib/x86_64-linux-gnu
  rm -rf -- "$1"
  mkdir -p -- "$1" && cd -- "$1" || return
  apt-get -qq download intel-opencl-icd </dev/null && dpkg-deb --extract ./*.deb . || return
  ln -s "/$libraries/libiga64.so.1" "$libraries/libiga64.so" # to disassemble
  cat >ocloc <<END
#!/bin/sh
LD_LIBRARY_PATH="\${0%/*}/$libraries" exec "\${0%/*}/usr/bin/ocloc" "\$@"
END
  chmod +x ocloc
)

prepare_level_zero() {
  local directory=$root/build/environments/level_zero
  install_missing clang-15 llvm-spirv-15 spirv-tools libigc1 libigdfcl1
  if [[ -x $directory/ocloc ]] || unpack_ocloc "$directory"; then
    export KERNPORT_OCLOC=$directory/ocloc
  else
    skip "the checks that need ocloc, since apt-get could not download intel-opencl-icd"
  fi
}
